#include "kernels/gpu/depthwise.h"

static void plan(AssayCall *call) {
    gpu_depthwise(call, call->args);
}

ASSAY_KERNELS({"DepthwiseConvolutionLayer", "GPU", "default", plan,
               .tile = {DEPTHWISE_SPAN, DEPTHWISE_SPAN}},
              {"ConvolutionLayer", "GPU", "depthwise", plan, .supports = "Groups == Shape.channels",
               .tile = {DEPTHWISE_SPAN, DEPTHWISE_SPAN}})
