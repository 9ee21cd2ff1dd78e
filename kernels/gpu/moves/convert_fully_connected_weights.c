#include "kernels/common/views.h"
#include "kernels/gpu/moves/rearrange.h"

static void plan(AssayCall *call) {
    const ConvertFullyConnectedWeights *op = call->args;
    const Transpose transposition = weights_transposition(op);
    if (gpu_can_address(call, &transposition.src) && gpu_can_address(call, &transposition.dst)) {
        gpu_transpose(call, &transposition);
        return;
    }
    AssayLaunch launch =
        gpu_gather_launch("convert_fully_connected_weights", "convert", &op->dst, &op->src, 0);
    launch.args[GATHER_ARGS] = assay_arg_shape(transposition.shape);
    gpu_gather(call, &launch, &op->dst);
}

ASSAY_KERNELS({"ConvertFullyConnectedWeights", "GPU", "default", plan, .tile = {32, 32}})
