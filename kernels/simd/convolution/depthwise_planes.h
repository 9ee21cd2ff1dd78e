// A depthwise convolution of F32 or F16 in NCHW, with a lane for each column.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_PLANES_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_PLANES_H

#include "kernels/simd/vector.h"
#include "reference/convolution_layer.h"

typedef struct DepthwisePlanes DepthwisePlanes;

// `op` must outlive the result.
DepthwisePlanes *PER_ISA(depthwise_planes_prepare)(AssayCall *call, const ConvolutionLayer *op);
void PER_ISA(depthwise_planes_run)(const AssayCall *call, const DepthwisePlanes *planes);

#endif
