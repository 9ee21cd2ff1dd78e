#include "kernels/common/views.h"
#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const SplitLayer *op = call->args;
    for (int i = 0; i < op->outputs; i++) {
        const AssayTensor part = split_part(op, i);
        gpu_copy_in_order(call, &op->dst[i], &part);
    }
}

ASSAY_KERNELS({"SplitLayer", "GPU", "default", plan, .tile = {GATHER_SPAN}})
