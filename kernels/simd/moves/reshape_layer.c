#include "reference/reshape_layer.h"

#include "kernels/simd/moves/rearrange.h"

static void run(const AssayCall *call) {
    const ReshapeLayer *op = call->args;
    PER_ISA(copy_in_order)(call, &op->dst, &op->src);
}

ASSAY_KERNELS({"ReshapeLayer", BACKEND, "default", .run = run, .tile = {VECTOR_BYTES}},
              {"FlattenLayer", BACKEND, "default", .run = run, .tile = {VECTOR_BYTES}})
