// A convolution with a group for each input channel, of any type and layout.
#ifndef ASSAY_KERNELS_GPU_CONVOLUTION_DEPTHWISE_H
#define ASSAY_KERNELS_GPU_CONVOLUTION_DEPTHWISE_H

#include "reference/convolution_layer.h"

#include <assay/gpu.h>

enum { DEPTHWISE_SPAN = 4 };

void gpu_depthwise(AssayCall *call, const ConvolutionLayer *op);

#endif
