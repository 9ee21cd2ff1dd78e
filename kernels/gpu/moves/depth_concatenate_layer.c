#include "kernels/common/views.h"
#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const DepthConcatenateLayer *op = call->args;
    for (int i = 0; i < op->inputs; i++) {
        const AssayTensor part = joined_part(op, i);
        const AssayPoint corner = {op->origins[i].x, op->origins[i].y};
        gpu_place(call, &part, &op->src[i], assay_stored_point(&part, corner));
    }
}

ASSAY_KERNELS({"DepthConcatenateLayer", "GPU", "default", plan, .tile = {GATHER_SPAN}})
