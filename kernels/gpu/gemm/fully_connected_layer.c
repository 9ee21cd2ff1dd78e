// With few batches of reals, a group of work-items reads four rows of the weights where they lie,
// for four outputs of one batch. All else is a convolution.
#include "kernels/common/convolution_views.h"
#include "kernels/gpu/convolution/convolution_plan.h"
#include "kernels/gpu/gemm/lowp_product.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/matrix_units/hopper.h"
#include "kernels/gpu/packets.h"

enum { GROUP = 128, FEW_BATCHES = 4 };

static void plan_rows(AssayCall *call) {
    const FullyConnectedLayer *op = call->args;
    const WeightedLayer *layer = &op->layer;
    const ConvolutionLayer convolution = fully_connected_as_convolution(op);
    const Correlation job = layer_correlation(&convolution);
    const int inputs = layer->weights.shape.width;
    const int group = assay_gpu_group(call, GROUP);
    if (!convolution_loops_fit(call, (double)inputs / (QUAD * group)))
        return;
    const AssayTensor *bias =
        assay_gpu_keep(call, ASSAY_F32, (AssayShape){op->out_channels + QUAD, 1, 1, 1},
                       keep_bias(call, &job, QUAD));
    const AssayLaunch launch = {
        .source = "fully_connected_layer",
        .entry = "fully_connected_rows",
        .uses = "ramp packets",
        .defines = {PACKET_DEFINES(layer->type)},
        .args = {assay_output("dst", &layer->dst), packet_input("src", &layer->src),
                 packet_input("weights", &layer->weights), assay_input("bias", bias),
                 RAMP_ARGS(layer->activation), steps_arg("dst_steps", &layer->dst),
                 steps_arg("src_steps", &layer->src), assay_shape("src_shape", layer->shape),
                 assay_int("inputs", inputs), assay_int("outputs", op->out_channels),
                 assay_flag("is_flat", has_flat_batches(&layer->src))},
        .global = {[2] = layer->shape.batches},
        .local = {group}};
    gpu_launch_groups(call, &launch, assay_ceil_div(op->out_channels, QUAD));
}

static void plan(AssayCall *call) {
    const FullyConnectedLayer *op = call->args;
    const ConvolutionLayer convolution = fully_connected_as_convolution(op);
    const Correlation job = layer_correlation(&convolution);
    if (is_quantised(op->layer.type))
        gpu_lowp_product(call, &convolution);
    else if (op->layer.shape.batches <= FEW_BATCHES || !convolution_can_tile(call))
        plan_rows(call);
    else if (suits_hopper(call, op->layer.type))
        convolution_wgmma(call, &job);
    else
        convolution_tiled(call, &job, is_pointwise(&job.window));
}

ASSAY_KERNELS({"FullyConnectedLayer", "GPU", "default", plan, .tile = {QUAD, FEW_BATCHES, QUAD},
               .block = {CONVOLUTION_TILE, CONVOLUTION_TILE, QUAD *GROUP}})
