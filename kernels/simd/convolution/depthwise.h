// A convolution with a group for each input channel.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_H

#include "kernels/simd/vector.h"
#include "reference/convolution_layer.h"

typedef struct DepthwisePlan DepthwisePlan;

// These take any type and either layout.
DepthwisePlan *PER_ISA(depthwise_prepare)(AssayCall *call, const ConvolutionLayer *op);
void PER_ISA(depthwise_execute)(const AssayCall *call, const DepthwisePlan *plan);

#endif
