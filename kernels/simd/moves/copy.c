#include "reference/copy.h"

#include "kernels/simd/moves/rearrange.h"

static void run(const AssayCall *call) {
    const Copy *op = call->args;
    PER_ISA(copy_in_order)(call, &op->dst, &op->src);
}

ASSAY_KERNELS({"Copy", BACKEND, "default", .run = run, .tile = {COPY_TILE_BYTES}})
