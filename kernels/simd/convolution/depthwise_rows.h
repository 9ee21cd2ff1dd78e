// The arithmetic of a depthwise convolution in NHWC, with a lane for each channel.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_ROWS_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_ROWS_H

#include "kernels/simd/vector.h"
#include "reference/convolution_layer.h"

// This many neighbouring output pixels are summed together.
enum { DEPTHWISE_PIXELS = 4 };

// How many columns of the padded input a row reads, with its width rounded up to whole steps.
static inline int depthwise_span(const ConvolutionLayer *op) {
    const int width = assay_round_up(assay_logical_shape(&op->layer.dst).width, DEPTHWISE_PIXELS);
    return (width - 1) * op->window.stride.width + window_reach(&op->window).width;
}

// One output row. For each row of the window, `pixels` holds depthwise_span() pointers to pixels of
// the padded input. Each of those pixels has as many channels as the output.
typedef struct {
    const void *const *pixels;
    void *dst;
} DepthwiseRow;

typedef struct {
    void (*sum_row)(const ConvolutionLayer *op, const void *packed, DepthwiseRow row);
    const void *packed; // the weights and the bias
} DepthwiseMethod;

DepthwiseMethod PER_ISA(depthwise_reals_prepare)(AssayCall *call, const ConvolutionLayer *op);
DepthwiseMethod PER_ISA(depthwise_bytes_prepare)(AssayCall *call, const ConvolutionLayer *op);

// Taps are numbered row by row.
static inline double depthwise_weight(const ConvolutionLayer *op, int tap, int output) {
    const int width = op->window.kernel.width;
    const AssayTensor *weights = &op->layer.weights;
    return assay_get(weights, (AssayPoint){tap % width, tap / width, 0, output}) -
           weights->zero_point;
}

#endif
