// With few batches of reals, a group of work-items reads four rows of the weights where they lie,
// for four outputs of one batch. All else is a convolution.
#include "kernels/common/convolution_views.h"
#include "kernels/gpu/convolution/convolution_plan.h"
#include "kernels/gpu/gemm/lowp_product.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/packets.h"

enum { GROUP = 128, MAX_GROUPS = 65535, FEW_BATCHES = 4 };

static void plan_rows(AssayCall *call) {
    const FullyConnectedLayer *op = call->args;
    const WeightedLayer *layer = &op->layer;
    const ConvolutionLayer convolution = fully_connected_as_convolution(op);
    const Correlation job = layer_correlation(&convolution);
    const int inputs = layer->weights.shape.width;
    if (!convolution_loops_fit(call, (double)inputs / (QUAD * GROUP)))
        return;
    const AssayTensor *bias =
        assay_gpu_keep(call, ASSAY_F32, (AssayShape){op->out_channels + QUAD, 1, 1, 1},
                       keep_bias(call, &job, QUAD));
    const int groups = assay_ceil_div(op->out_channels, QUAD);
    const int layers = assay_ceil_div(groups, MAX_GROUPS);
    const AssayLaunch launch = {
        .source = "fully_connected_layer",
        .entry = "fully_connected_rows",
        .uses = "layer packets",
        .defines = {PACKET_DEFINES(layer->type)},
        .args = {assay_arg_tensor(&layer->dst), assay_arg_tensor(&layer->src),
                 assay_arg_tensor(&layer->weights), assay_arg_tensor(bias),
                 arg_ramp(layer->activation), arg_steps(&layer->dst), arg_steps(&layer->src),
                 assay_arg_int4(layer->shape.width, layer->shape.height, inputs, op->out_channels),
                 assay_arg_int(has_flat_batches(&layer->src))},
        .global = {assay_ceil_div(groups, layers) * GROUP, layers, layer->shape.batches},
        .local = {GROUP}};
    assay_gpu_launch(call, &launch);
}

static void plan(AssayCall *call) {
    const FullyConnectedLayer *op = call->args;
    const ConvolutionLayer convolution = fully_connected_as_convolution(op);
    const Correlation job = layer_correlation(&convolution);
    if (is_quantised(op->layer.type))
        gpu_lowp_product(call, &convolution);
    else if (op->layer.shape.batches <= FEW_BATCHES)
        plan_rows(call);
    else
        convolution_tiled(call, &job, is_pointwise(&job.window));
}

ASSAY_KERNELS({"FullyConnectedLayer", "GPU", "default", plan, .tile = {QUAD, FEW_BATCHES, QUAD},
               .block = {CONVOLUTION_TILE, CONVOLUTION_TILE, QUAD *GROUP}})
