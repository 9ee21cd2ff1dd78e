#include "reference/leaky_clamp.h"

#include <assay/gpu.h>

enum { SPAN = 4 }; // elements to a work-item

static void plan(AssayCall *call) {
    const LeakyClamp *op = call->args;
    const AssayLaunch launch = {
        .source = "leaky_clamp",
        .entry = "apply_rows",
        .defines = {{"F16", op->type == ASSAY_F16}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src), assay_arg_float(op->gain),
                 assay_arg_float(op->bias)},
    };
    assay_gpu_map(call, &launch, SPAN);
}

ASSAY_KERNELS({
    .op = "LeakyClamp",
    .backend = "GPU",
    .variant = "default",
    .prepare = plan,
    .tile = {32 * SPAN},
})
