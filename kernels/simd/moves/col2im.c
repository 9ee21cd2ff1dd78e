#include "kernels/common/views.h"
#include "kernels/simd/moves/rearrange.h"

static void run(const AssayCall *call) {
    const Col2Im *op = call->args;
    if (op->layout == ASSAY_NHWC) {
        PER_ISA(copy_in_order)(call, &op->dst, &op->src);
        return;
    }
    const Transpose transposition = col2im_transposition(op);
    PER_ISA(transpose)(call, &transposition);
}

ASSAY_KERNELS({"Col2Im", BACKEND, "default", .run = run, .tile = {F32_LANES, SEGMENT_BYTES}})
