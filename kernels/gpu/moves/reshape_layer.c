#include "reference/reshape_layer.h"

#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const ReshapeLayer *op = call->args;
    gpu_copy_in_order(call, &op->dst, &op->src);
}

ASSAY_KERNELS({"ReshapeLayer", "GPU", "default", plan, .tile = {GATHER_SPAN}},
              {"FlattenLayer", "GPU", "default", plan, .tile = {GATHER_SPAN}})
