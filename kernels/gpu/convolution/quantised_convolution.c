// Neither convolution needs a lowering buffer, since tiles gather their windows from the image.
#include "kernels/common/correlation.h"
#include "kernels/gpu/gemm/lowp_product.h"

static void plan(AssayCall *call) {
    gpu_lowp_product(call, call->args);
}

#define ROW                                                         \
    "default", plan, .supports = QUANTISED_LAYERS UNLESS_DEPTHWISE, \
                     .tile = {LOWP_SIDE, LOWP_FEW_ROWS, 4}

ASSAY_KERNELS({"ConvolutionLayer", "GPU", ROW}, {"DirectConvolutionLayer", "GPU", ROW})
