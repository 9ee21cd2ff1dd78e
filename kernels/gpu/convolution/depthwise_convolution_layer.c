// DepthwiseConvolutionLayer, and the cases of the other convolutions that are depthwise.
#include "kernels/common/correlation.h"
#include "kernels/gpu/convolution/depthwise.h"

static void plan(AssayCall *call) {
    gpu_depthwise(call, call->args);
}

static void plan_chosen(AssayCall *call) {
    assay_note(call, "chose depthwise");
    plan(call);
}

ASSAY_KERNELS({"DepthwiseConvolutionLayer", "GPU", "default", plan,
               .tile = {DEPTHWISE_SPAN, DEPTHWISE_SPAN}},
              {"ConvolutionLayer", "GPU", "depthwise", plan, .supports = "Groups == Shape.channels",
               .tile = {DEPTHWISE_SPAN, DEPTHWISE_SPAN}},
              {"ConvolutionLayer", "GPU", "default", plan_chosen, .supports = DEPTHWISE_LAYERS},
              {"DirectConvolutionLayer", "GPU", "default", plan_chosen,
               .supports = DEPTHWISE_LAYERS})
