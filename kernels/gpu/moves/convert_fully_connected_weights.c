#include "kernels/common/views.h"
#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const ConvertFullyConnectedWeights *op = call->args;
    const Transpose transposition = weights_transposition(op);
    if (gpu_can_address(call, &transposition.src) && gpu_can_address(call, &transposition.dst)) {
        gpu_transpose(call, &transposition);
        return;
    }
    const AssayLaunch launch = {.source = "convert_fully_connected_weights",
                                .entry = "convert",
                                .args = {assay_shape("matrix", transposition.shape)}};
    gpu_gather(call, launch, &op->dst, &op->src, 0);
}

ASSAY_KERNELS({"ConvertFullyConnectedWeights", "GPU", "default", plan, .tile = {32, 32}})
