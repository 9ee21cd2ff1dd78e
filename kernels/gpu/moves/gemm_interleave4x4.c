#include "reference/gemm_interleave4x4.h"

#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const GemmInterleave4x4 *op = call->args;
    const AssayLaunch launch = {.source = "gemm_interleave4x4",
                                .entry = "interleave",
                                .args = {assay_int("height", op->shape.height)}};
    gpu_gather(call, launch, &op->dst, &op->src, 0);
}

ASSAY_KERNELS({"GEMMInterleave4x4", "GPU", "default", plan, .tile = {32}})
