#include "kernels/common/views.h"
#include "kernels/simd/moves/rearrange.h"

static void run(const AssayCall *call) {
    const SplitLayer *op = call->args;
    for (int i = 0; i < op->outputs; i++) {
        const AssayTensor part = split_part(op, i);
        PER_ISA(copy_in_order)(call, &op->dst[i], &part);
    }
}

ASSAY_KERNELS({"SplitLayer", BACKEND, "default", .run = run, .tile = {VECTOR_BYTES}})
