#include "kernels/common/views.h"
#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const Col2Im *op = call->args;
    if (op->layout == ASSAY_NHWC) {
        gpu_copy_in_order(call, &op->dst, &op->src);
        return;
    }
    const Transpose transposition = col2im_transposition(op);
    gpu_transpose(call, &transposition);
}

ASSAY_KERNELS({"Col2Im", "GPU", "default", plan, .tile = {32, 32}})
