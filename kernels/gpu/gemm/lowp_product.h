// A quantised convolution as a product of matrices, with a row for each place of the window and a
// column for each output. kernels/common/convolution_views.h makes other operators into one.
#ifndef ASSAY_KERNELS_GPU_GEMM_LOWP_PRODUCT_H
#define ASSAY_KERNELS_GPU_GEMM_LOWP_PRODUCT_H

#include "reference/convolution_layer.h"

#include <assay/gpu.h>

// Up to LOWP_FEW_ROWS, reading the weights once for each row beats a tile that is mostly empty.
enum { LOWP_SIDE = 64, LOWP_STEP = 16, LOWP_FEW_ROWS = 4 };

void gpu_lowp_product(AssayCall *call, const ConvolutionLayer *op);

#endif
