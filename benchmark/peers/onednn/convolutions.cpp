#include "benchmark/peers/onednn/onednn.h"

extern "C" {
#include "reference/deconvolution_layer.h"
}

using namespace peer;

namespace {

// Groups, outputs, inputs, rows and columns; with one group, the last four.
Desc filters(const ConvolutionLayer &op, bool is_transposed) {
    const AssayTensor &weights = op.layer.weights;
    const int slowest = weights.shape.batches / op.groups;
    Dims dims = {op.groups, slowest, weights.shape.channels, weights.shape.height,
                 weights.shape.width};
    Dims strides = {slowest * weights.batch_stride, weights.batch_stride, weights.plane_stride,
                    weights.stride, 1};
    if (is_transposed) {
        std::swap(dims[1], dims[2]);
        std::swap(strides[1], strides[2]);
    }
    const int first = op.groups == 1 ? 1 : 0;
    return strided({dims.begin() + first, dims.end()}, {strides.begin() + first, strides.end()});
}

dnnl::primitive_attr fused(FusedActivation activation) {
    const Ramp ramp = fused_ramp(activation);
    dnnl::post_ops steps;
    if (activation.function == FUSED_RELU)
        steps.append_eltwise(dnnl::algorithm::eltwise_relu, 0, 0);
    else if (activation.function == FUSED_LEAKY_RELU)
        steps.append_eltwise(dnnl::algorithm::eltwise_relu, ramp.slope, 0);
    else if (activation.function != FUSED_NONE)
        steps.append_eltwise(dnnl::algorithm::eltwise_clip, ramp.low, ramp.high);
    dnnl::primitive_attr attributes;
    attributes.set_post_ops(steps);
    return attributes;
}

template <class Primitive>
void slide(Dnnl &job, const ConvolutionLayer &op, dnnl::algorithm algorithm, const Desc &weights) {
    const WeightedLayer &layer = op.layer;
    const Window &window = op.window;
    const Desc bias = layer.has_bias ? strided({op.out_channels}, {1}) : Desc();
    job.use(typename Primitive::primitive_desc(
        job.engine, dnnl::prop_kind::forward_inference, algorithm, any_layout(image(layer.src)),
        any_layout(weights), bias, any_layout(image(layer.dst)),
        {window.stride.height, window.stride.width},
        {window.dilation.height - 1, window.dilation.width - 1}, {window.pad.top, window.pad.left},
        {window.pad.bottom, window.pad.right}, fused(layer.activation)));
    job.bind(DNNL_ARG_SRC, layer.src, image(layer.src));
    job.bind(DNNL_ARG_WEIGHTS, layer.weights, weights);
    job.bind(DNNL_ARG_DST, layer.dst, image(layer.dst));
    if (layer.has_bias)
        job.bind(DNNL_ARG_BIAS, layer.bias, bias);
}

void convolve(Dnnl &job, const ConvolutionLayer &op) {
    slide<dnnl::convolution_forward>(job, op, dnnl::algorithm::convolution_auto,
                                     filters(op, false));
}

// The library pads an output by cropping less of it.
void deconvolve(Dnnl &job, const DeconvolutionLayer &op) {
    ConvolutionLayer cropped = op.convolution;
    cropped.window.pad.right -= op.output_pad.width;
    cropped.window.pad.bottom -= op.output_pad.height;
    slide<dnnl::deconvolution_forward>(job, cropped, dnnl::algorithm::deconvolution_direct,
                                       filters(cropped, true));
}

} // namespace

PEER_ROWS(onednn<convolve>("ConvolutionLayer"), onednn<convolve>("DirectConvolutionLayer"),
          onednn<convolve>("DepthwiseConvolutionLayer"),
          onednn<deconvolve>("DeconvolutionLayer")
              .only("OutputPad.width <= Pad.right and OutputPad.height <= Pad.bottom"))
