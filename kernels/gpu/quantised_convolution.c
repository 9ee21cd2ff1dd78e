// Neither convolution needs a lowering buffer, since tiles gather their windows from the image.
#include "kernels/convolution_views.h"
#include "kernels/gpu/depthwise.h"
#include "kernels/gpu/lowp_product.h"

static void plan(AssayCall *call) {
    assay_note(call, "chose %s", is_depthwise(call->args) ? "depthwise" : "lowp");
    if (is_depthwise(call->args))
        gpu_depthwise(call, call->args);
    else
        gpu_lowp_product(call, call->args);
}

ASSAY_KERNELS({"ConvolutionLayer", "GPU", "default", plan, .supports = IS_QUANTISED,
               .tile = {LOWP_SIDE, LOWP_FEW_ROWS, 4}},
              {"DirectConvolutionLayer", "GPU", "default", plan, .supports = IS_QUANTISED,
               .tile = {LOWP_SIDE, LOWP_FEW_ROWS, 4}})
