#include "kernels/common/convolution_views.h"
#include "kernels/gpu/gemm/lowp_product.h"

static void plan(AssayCall *call) {
    const ConvolutionLayer layer = gemm_lowp_as_convolution(call->args);
    gpu_lowp_product(call, &layer);
}

ASSAY_KERNELS({"GEMMLowp", "GPU", "default", plan, .tile = {LOWP_SIDE, LOWP_FEW_ROWS, LOWP_STEP},
               .block = {0, LOWP_SIDE, 8 * LOWP_STEP}})
