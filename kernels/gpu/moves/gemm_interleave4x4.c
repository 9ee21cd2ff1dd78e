#include "reference/gemm_interleave4x4.h"

#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const GemmInterleave4x4 *op = call->args;
    AssayLaunch launch =
        gpu_gather_launch("gemm_interleave4x4", "interleave", &op->dst, &op->src, 0);
    launch.args[GATHER_ARGS] = assay_arg_int(op->shape.height);
    gpu_gather(call, &launch, &op->dst);
}

ASSAY_KERNELS({"GEMMInterleave4x4", "GPU", "default", plan, .tile = {32}})
