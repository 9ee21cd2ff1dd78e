// DeconvolutionLayer, as Caffe's Deconvolution and ONNX's ConvTranspose. Each input spreads over
// the output, where a convolution with this window would have gathered it from:
//
//   dst(column, row, first + o) += weights(i, j, o, c) * src(x, y, c)
//
// The window at place (x, y) gives the column and the row of tap (i, j), so Pad crops the output.
// `output_pad` then adds columns on the right and rows at the bottom; the Compute Library pads
// another side. Groups, bias and activation are as in ConvolutionLayer.
//
// `weights` is Kernel.width x Kernel.height x outputs / groups x C in either layout.
#ifndef ASSAY_REFERENCE_DECONVOLUTION_LAYER_H
#define ASSAY_REFERENCE_DECONVOLUTION_LAYER_H

#include "reference/convolution_layer.h"

typedef struct {
    ConvolutionLayer convolution;
    AssayPair output_pad;
} DeconvolutionLayer;

double deconvolution_layer_element(const void *args, int tensor, AssayPoint at);
double deconvolution_layer_bound(const void *args, const AssayElement *element);
void deconvolution_layer_all_elements(const void *args, const AssayResults *results);

#endif
