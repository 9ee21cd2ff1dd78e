// Expresses GEMMLowp and FullyConnectedLayer as convolutions, for CPU and GPU kernels alike.
#ifndef ASSAY_KERNELS_COMMON_CONVOLUTION_VIEWS_H
#define ASSAY_KERNELS_COMMON_CONVOLUTION_VIEWS_H

#include "kernels/common/views.h"
#include "reference/convolution_layer.h"
#include "reference/fully_connected_layer.h"
#include "reference/gemm_lowp.h"

// Views the tensor as one row of NHWC pixels.
static inline AssayTensor view_pixels(const AssayTensor *whole, int channels, int pixels,
                                      ptrdiff_t stride) {
    AssayTensor view = view_strided(whole, (AssayShape){channels, pixels, 1, 1}, stride,
                                    pixels * stride, pixels * stride);
    view.layout = ASSAY_NHWC;
    return view;
}

// Makes the layer a convolution with one group, a stride of 1 and no padding.
static inline ConvolutionLayer plain_convolution(WeightedLayer layer) {
    const AssayShape weights = layer.weights.shape;
    layer.shape = assay_logical_shape(&layer.src);
    layer.layout = layer.src.layout;
    return (ConvolutionLayer){.layer = layer,
                              .window = {{weights.width, weights.height}, {1, 1}, {1, 1}},
                              .out_channels = weights.batches,
                              .groups = 1};
}

// Each row of `a` becomes a pixel. Unlike a real layer, the result may be S32, and the weights need
// not be constant.
static inline ConvolutionLayer gemm_lowp_as_convolution(const GemmLowp *op) {
    return plain_convolution((WeightedLayer){
        .type = op->type,
        .has_bias = op->bias.shape.width > 0,
        .src = view_pixels(&op->a, op->k, op->m, op->a.stride),
        .weights = view_strided(&op->b, (AssayShape){1, 1, op->k, op->n}, 1, op->b.stride, 1),
        .bias = op->bias,
        .dst = view_pixels(&op->dst, op->n, op->m, op->dst.stride),
        .requantiser = op->requantiser});
}

// Whether the elements of each batch follow one another, in the order of NCHW.
static inline bool has_flat_batches(const AssayTensor *tensor) {
    AssayTensor batch = *tensor;
    batch.shape.batches = 1;
    return assay_is_dense(&batch) && (tensor->layout == ASSAY_NCHW || assay_rows(batch.shape) == 1);
}

// The window covers the whole image. If batches are contiguous, each becomes one pixel of a 1x1
// convolution instead.
static inline ConvolutionLayer fully_connected_as_convolution(const FullyConnectedLayer *op) {
    WeightedLayer layer = op->layer;
    AssayShape filters = layer.shape;
    filters.batches = op->out_channels;
    if (has_flat_batches(&layer.src) && has_flat_batches(&layer.dst)) {
        const int batches = layer.shape.batches;
        filters = (AssayShape){1, 1, layer.weights.shape.width, op->out_channels};
        layer.src = view_pixels(&layer.src, filters.channels, batches, layer.src.batch_stride);
        layer.dst = view_pixels(&layer.dst, op->out_channels, batches, layer.dst.batch_stride);
    }
    layer.weights = view_strided(&layer.weights, filters, filters.width,
                                 (ptrdiff_t)filters.width * filters.height, layer.weights.stride);
    return plain_convolution(layer);
}

#endif
