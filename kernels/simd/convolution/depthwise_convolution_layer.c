// DepthwiseConvolutionLayer, and the cases of the other convolutions that are depthwise.
#include "kernels/common/correlation.h"
#include "kernels/simd/convolution/depthwise.h"

static void prepare(AssayCall *call) {
    PER_ISA(depthwise_prepare)(call, call->args);
}

static void prepare_chosen(AssayCall *call) {
    assay_note(call, "chose depthwise");
    prepare(call);
}

#define RUN PER_ISA(depthwise_run)

// The tile along the channels is that of the narrowest type.
ASSAY_KERNELS({"DepthwiseConvolutionLayer", BACKEND, "default", prepare, RUN,
               .tile = {VECTOR_BYTES, F32_LANES}},
              {"ConvolutionLayer", BACKEND, "depthwise", prepare, RUN,
               .supports = "Groups == Shape.channels", .tile = {F32_LANES, F32_LANES}},
              {"ConvolutionLayer", BACKEND, "default", prepare_chosen, RUN,
               .supports = DEPTHWISE_LAYERS},
              {"DirectConvolutionLayer", BACKEND, "default", prepare_chosen, RUN,
               .supports = DEPTHWISE_LAYERS})
