// The Compute Library's convolutions and products. It packs weights on its first run, which is
// never a timed one.
#include "benchmark/peers/acl/layers.h"
#include "reference/deconvolution_layer.h"
#include "reference/fully_connected_layer.h"
#include "reference/gemm_lowp.h"

#include <arm_compute/runtime/NEON/functions/NEConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEDeconvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEDepthwiseConvolutionLayer.h>
#include <arm_compute/runtime/NEON/functions/NEFullyConnectedLayer.h>
#include <arm_compute/runtime/NEON/functions/NEGEMMLowpMatrixMultiplyCore.h>

namespace acl {

// The library's weights follow the layer's layout. `shape` is theirs, width first, and `place` says
// which of their elements each of ours is.
template <class Place>
static arm::Tensor *weights(Job &job, const WeightedLayer &layer, AssayShape shape, Place place) {
    AssayTensor form = assay_tensor_in(layer.layout, layer.type, shape);
    form.scale = layer.weights.scale;
    form.zero_point = layer.weights.zero_point;
    form.data = job.keep<std::vector<char>>(assay_bytes(&form)).data();
    const AssayTensor &ours = layer.weights;
    for (int row = 0; row < assay_rows(ours.shape); row++)
        for (AssayPoint at = assay_row_start(ours.shape, row); at.x < ours.shape.width; at.x++)
            assay_set(&form, assay_stored_point(&form, place(at)), assay_get(&ours, at));
    return job.input(form);
}

static arm::Tensor *bias(Job &job, const WeightedLayer &layer) {
    return layer.has_bias ? job.input(layer.bias) : nullptr;
}

// Its third and fourth dimensions are the other way round for depthwise and transposed filters.
static arm::Tensor *swapped_weights(Job &job, const WeightedLayer &layer) {
    const AssayShape ours = layer.weights.shape;
    return weights(job, layer, {ours.width, ours.height, ours.batches, ours.channels},
                   [](AssayPoint at) {
                       return AssayPoint{at.x, at.y, at.n, at.z};
                   });
}

static void skip_tiny_factor(Job &job, const WeightedLayer &layer) {
    if (layer.type != ASSAY_F32 && layer.src.scale * layer.weights.scale / layer.dst.scale < 1e-5F)
        assay_skip(job.call, "the Compute Library takes a requantising factor below 1e-5 for 0");
}

static void convolution(Job &job, const ConvolutionLayer &op) {
    const WeightedLayer &layer = op.layer;
    skip_tiny_factor(job, layer);
    arm::Tensor *src = job.input(layer.src);
    arm::Tensor *dst = job.output(layer.dst);
    arm::Tensor *filters =
        weights(job, layer, layer.weights.shape, [](AssayPoint at) { return at; });
    const arm::PadStrideInfo window = pad_and_stride(op.window);
    const arm::Size2D dilation = size_of(op.window.dilation);
    const arm::ActivationLayerInfo activation = activation_info(layer.activation);
    if (arm::NEConvolutionLayer::get_convolution_method(src->info(), filters->info(), dst->info(),
                                                        window, {}, dilation, activation) ==
        arm::ConvolutionMethod::WINOGRAD)
        assay_set_error_model(job.call, "winograd_4x4");
    job.function<arm::NEConvolutionLayer>().configure(src, filters, bias(job, layer), dst, window,
                                                      {}, dilation, activation);
}

static void depthwise(Job &job, const ConvolutionLayer &op) {
    const WeightedLayer &layer = op.layer;
    skip_tiny_factor(job, layer);
    job.function<arm::NEDepthwiseConvolutionLayer>().configure(
        job.input(layer.src), swapped_weights(job, layer), bias(job, layer), job.output(layer.dst),
        pad_and_stride(op.window), op.multiplier, activation_info(layer.activation),
        size_of(op.window.dilation));
}

static void deconvolution(Job &job, const DeconvolutionLayer &op) {
    const WeightedLayer &layer = op.convolution.layer;
    job.function<arm::NEDeconvolutionLayer>().configure(
        job.input(layer.src), swapped_weights(job, layer), bias(job, layer), job.output(layer.dst),
        pad_and_stride(op.convolution.window));
}

// It gives a row for each batch.
static void fully_connected(Job &job, const FullyConnectedLayer &op) {
    const WeightedLayer &layer = op.layer;
    skip_tiny_factor(job, layer);
    AssayTensor rows = layer.dst;
    rows.shape = {op.out_channels, layer.shape.batches, 1, 1};
    rows.stride = layer.dst.batch_stride;
    job.function<arm::NEFullyConnectedLayer>().configure(
        job.input(layer.src), job.input(layer.weights), bias(job, layer), job.output(rows));
}

static arm::GEMMLowpOutputStageInfo output_stage(const GemmLowp &op) {
    if (op.stage == STAGE_NONE)
        return {};
    const Requantiser &ours = op.requantiser;
    arm::GEMMLowpOutputStageInfo stage = {arm::GEMMLowpOutputStageType::QUANTIZE_DOWN_FIXEDPOINT,
                                          ours.offset,
                                          ours.multiplier,
                                          ours.shift,
                                          ours.low,
                                          ours.high,
                                          {ours.multiplier},
                                          {ours.shift}};
    stage.output_data_type = info_of(op.dst).data_type();
    return stage;
}

// Its offsets are added, as Assay's are.
static void gemm_lowp(Job &job, const GemmLowp &op) {
    AssayTensor a = op.a;
    AssayTensor b = op.b;
    a.scale = b.scale = 1;
    a.zero_point = op.offset_a;
    b.zero_point = op.offset_b;
    job.function<arm::NEGEMMLowpMatrixMultiplyCore>().configure(
        job.input(a), job.input(b), op.bias.shape.width > 0 ? job.input(op.bias) : nullptr,
        job.output(op.dst),
        arm::GEMMInfo(false, false, op.constant_b, 0, false, false, output_stage(op)));
}

// Its multiplier has 24 good bits where the reference's has 31, so a sum beside a half may round
// the other way. GEMMLowp is given its multiplier, and so checks the same roundings exactly.
static peer::Row quantised(peer::Row layer) {
    return layer.only(NOT_F16)
        .only("DataType != F32")
        .differs("The Compute Library works out the requantising factor in F32.", 1);
}

static peer::Row convolution_row() {
    return row<convolution>("ConvolutionLayer").only("Groups == 1");
}

static peer::Row fully_connected_row() {
    return row<fully_connected>("FullyConnectedLayer")
        .only("Layout == NHWC and Activation == NONE");
}

// Its general kernel takes every tap outside the image from the padding after the last row. It
// cannot find that in a lone row of NHWC, which has no stride, and Pad.left alone asks for none.
static peer::Row depthwise_row() {
    return row<depthwise>("DepthwiseConvolutionLayer")
        .only("Layout != NHWC or Shape.height * Shape.batches > 1")
        .only("Pad.left == 0 or Pad.right + Pad.top + Pad.bottom > 0");
}

// Its error grows with the depth of the sums. It pads the spread-out input by Kernel - 1 - Pad,
// which is unsigned, so more padding than that spoils its heap.
static peer::Row deconvolution_row(const char *depths, double tolerance) {
    return row<deconvolution>("DeconvolutionLayer")
        .only(F32)
        .only(depths)
        .only("Groups == 1 and Activation == NONE and Dilation.width * Dilation.height == 1")
        .only("max(max(Pad.left, Pad.right), max(Pad.top, Pad.bottom)) < Kernel.width")
        .only("OutputPad.width + OutputPad.height == 0 and Kernel.width == Kernel.height")
        .differs("The Compute Library convolves a spread-out input, often by Winograd's method.",
                 tolerance, peer::ORDINARY_DATA)
        .does(ASSAY_MORE_WORK);
}

PEER_ROWS(convolution_row().only(F32), quantised(convolution_row()), depthwise_row().only(F32),
          quantised(depthwise_row()), deconvolution_row("Shape.channels <= 256", 0.01),
          deconvolution_row("Shape.channels > 256", 0.1), fully_connected_row().only(F32),
          quantised(fully_connected_row()), row<gemm_lowp>("GEMMLowp"))

} // namespace acl
