#include "kernels/common/views.h"
#include "kernels/simd/moves/rearrange.h"

static void run(const AssayCall *call) {
    const DepthConcatenateLayer *op = call->args;
    for (int i = 0; i < op->inputs; i++) {
        const AssayTensor part = joined_part(op, i);
        const AssayTensor centre = view_box(&op->dst, op->origins[i], op->shapes[i]);
        if (assay_elements(centre.shape) < assay_elements(part.shape))
            PER_ISA(fill_with_zero_point)(call, &part);
        PER_ISA(copy_in_order)(call, &centre, &op->src[i]);
    }
}

ASSAY_KERNELS({"DepthConcatenateLayer", BACKEND, "default", .run = run, .tile = {VECTOR_BYTES}})
