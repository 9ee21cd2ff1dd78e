// DepthwiseSeparableConvolutionLayer: a DepthwiseConvolutionLayer, then a 1x1 ConvolutionLayer.
//
// Each has its own weights and bias, as reference/convolution_layer.h lays them out. The activation
// follows each of them, as in MobileNet; ACL's function has none, which is the default. A kernel
// may round the values between the two to the storage type.
#ifndef ASSAY_REFERENCE_DEPTHWISE_SEPARABLE_CONVOLUTION_LAYER_H
#define ASSAY_REFERENCE_DEPTHWISE_SEPARABLE_CONVOLUTION_LAYER_H

#include "reference/convolution_layer.h"

// The depthwise layer's `dst` and the pointwise layer's `src` have a shape, but no memory.
typedef struct {
    ConvolutionLayer depthwise, pointwise;
} SeparableLayer;

double separable_layer_element(const void *args, int tensor, AssayPoint at);
double separable_layer_bound(const void *args, const AssayElement *element);
void separable_layer_all_elements(const void *args, const AssayResults *results);

#endif
