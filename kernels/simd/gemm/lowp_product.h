// A quantised convolution as a matrix product, with a row of a for each output pixel and a column
// of b for each output channel. kernels/common/convolution_views.h puts other operators in this
// form.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_PRODUCT_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_PRODUCT_H

#include "kernels/simd/gemm/lowp_tile.h"
#include "reference/convolution_layer.h"

// A kernel's `prepare` and `run`. They own the call's state. With `may_dot`, it uses the
// dot-product instruction if the CPU has it.
void PER_ISA(lowp_product_prepare)(AssayCall *call, const ConvolutionLayer *op, bool may_dot);
void PER_ISA(lowp_product_run)(const AssayCall *call);

#endif
