// A quantised convolution as a matrix product, with a row of a for each output pixel and a column
// of b for each output channel. kernels/common/convolution_views.h puts other operators in this
// form.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_PRODUCT_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_PRODUCT_H

#include "kernels/simd/gemm/lowp_tile.h"
#include "reference/convolution_layer.h"

// What multiplies. The fastest is chosen by the CPU's features and the layer's shape.
typedef enum { LOWP_FASTEST, LOWP_WIDENING, LOWP_AMX } LowpUnit;

// A kernel's `prepare` and `run`. They own the call's state.
void PER_ISA(lowp_product_prepare)(AssayCall *call, const ConvolutionLayer *op, LowpUnit unit);
void PER_ISA(lowp_product_run)(const AssayCall *call);

#endif
