// A convolution with a group for each input channel.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_H

#include "kernels/simd/vector.h"
#include "reference/convolution_layer.h"

// A kernel's `prepare` and `run`, for any type and layout. They own the call's state.
void PER_ISA(depthwise_prepare)(AssayCall *call, const ConvolutionLayer *op);
void PER_ISA(depthwise_run)(const AssayCall *call);

#endif
