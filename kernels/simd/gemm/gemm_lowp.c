#include "kernels/common/convolution_views.h"
#include "kernels/simd/gemm/lowp_product.h"

static void prepare_default(AssayCall *call) {
    const ConvolutionLayer layer = gemm_lowp_as_convolution(call->args);
    PER_ISA(lowp_product_prepare)(call, &layer, LOWP_FASTEST);
}

// What `default` does on a CPU with no dot-product instruction.
static void prepare_widening(AssayCall *call) {
    const ConvolutionLayer layer = gemm_lowp_as_convolution(call->args);
    PER_ISA(lowp_product_prepare)(call, &layer, LOWP_WIDENING);
}

ASSAY_KERNELS({"GEMMLowp", BACKEND, "default", prepare_default, PER_ISA(lowp_product_run),
               .tile = {LOWP_COLUMNS, LOWP_ROWS, U8_LANES}},
              {"GEMMLowp", BACKEND, "widening", prepare_widening, PER_ISA(lowp_product_run),
               .tile = {LOWP_COLUMNS, LOWP_ROWS, U8_LANES}})
