// One kernel serves both operators: it reads each window from the padded image, with no im2col
// buffer.
#include "kernels/common/correlation.h"
#include "kernels/simd/gemm/lowp_product.h"

static void prepare(AssayCall *call) {
    PER_ISA(lowp_product_prepare)(call, call->args, LOWP_FASTEST);
}

#define ROW                                                                                       \
    "default", prepare, PER_ISA(lowp_product_run), .supports = QUANTISED_LAYERS UNLESS_DEPTHWISE, \
                                                   .tile = {LOWP_COLUMNS, LOWP_ROWS, QUAD}

ASSAY_KERNELS({"ConvolutionLayer", BACKEND, ROW}, {"DirectConvolutionLayer", BACKEND, ROW})
