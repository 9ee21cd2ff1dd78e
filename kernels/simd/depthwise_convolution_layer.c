#include "kernels/simd/depthwise.h"

static void prepare(AssayCall *call) {
    PER_ISA(depthwise_prepare)(call, call->args);
}

// The tile along the channels is that of the narrowest type.
ASSAY_KERNELS({"DepthwiseConvolutionLayer", BACKEND, "default", prepare, PER_ISA(depthwise_run),
               .tile = {VECTOR_BYTES, F32_LANES}},
              {"ConvolutionLayer", BACKEND, "depthwise", prepare, PER_ISA(depthwise_run),
               .supports = "Groups == Shape.channels", .tile = {F32_LANES, F32_LANES}})
