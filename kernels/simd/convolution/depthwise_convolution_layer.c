// DepthwiseConvolutionLayer, and the cases of the other convolutions that are depthwise.
#include "kernels/common/correlation.h"
#include "kernels/simd/convolution/depthwise.h"

static void prepare(AssayCall *call) {
    call->state = PER_ISA(depthwise_prepare)(call, call->args);
}

static void prepare_chosen(AssayCall *call) {
    assay_note(call, "chose depthwise");
    prepare(call);
}

static void run(const AssayCall *call) {
    PER_ISA(depthwise_execute)(call, call->state);
}

// The tile along the channels is that of the narrowest type.
ASSAY_KERNELS({"DepthwiseConvolutionLayer", BACKEND, "default", prepare, run,
               .tile = {VECTOR_BYTES, F32_LANES}},
              {"ConvolutionLayer", BACKEND, "depthwise", prepare, run,
               .supports = "Groups == Shape.channels", .tile = {F32_LANES, F32_LANES}},
              {"ConvolutionLayer", BACKEND, "default", prepare_chosen, run,
               .supports = DEPTHWISE_LAYERS},
              {"DirectConvolutionLayer", BACKEND, "default", prepare_chosen, run,
               .supports = DEPTHWISE_LAYERS})
