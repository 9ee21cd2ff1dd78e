// Neither convolution needs a lowering buffer, since tiles read each window in the padded image.
#include "kernels/convolution_views.h"
#include "kernels/simd/depthwise.h"
#include "kernels/simd/lowp_product.h"

static void prepare(AssayCall *call) {
    assay_note(call, "chose %s", is_depthwise(call->args) ? "depthwise" : "lowp");
    if (is_depthwise(call->args))
        PER_ISA(depthwise_prepare)(call, call->args);
    else
        PER_ISA(lowp_product_prepare)(call, call->args, true);
}

static void run(const AssayCall *call) {
    if (is_depthwise(call->args))
        PER_ISA(depthwise_run)(call);
    else
        PER_ISA(lowp_product_run)(call);
}

ASSAY_KERNELS({"ConvolutionLayer", BACKEND, "default", prepare, run, .supports = IS_QUANTISED,
               .tile = {LOWP_COLUMNS, LOWP_ROWS, QUAD}},
              {"DirectConvolutionLayer", BACKEND, "default", prepare, run, .supports = IS_QUANTISED,
               .tile = {LOWP_COLUMNS, LOWP_ROWS, QUAD}})
