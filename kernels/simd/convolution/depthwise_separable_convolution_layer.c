// The two layers run in turn, by way of an image in scratch memory.
#include "reference/depthwise_separable_convolution_layer.h"

#include "kernels/simd/convolution/convolution_plan.h"
#include "kernels/simd/convolution/depthwise.h"

typedef struct {
    void *depthwise, *pointwise;
} States;

static void prepare(AssayCall *call) {
    SeparableLayer op = *(const SeparableLayer *)call->args;
    AssayTensor *middle = &op.depthwise.layer.dst;
    middle->data = assay_scratch(call, assay_bytes(middle));
    op.pointwise.layer.src = *middle;
    const Correlation job = layer_correlation(&op.pointwise);
    Algorithm *algorithm =
        middle->layout == ASSAY_NHWC ? PER_ISA(convolve_pixels) : PER_ISA(convolve_planes);
    States *states = assay_keep(call, sizeof *states);
    PER_ISA(depthwise_prepare)(call, &op.depthwise);
    states->depthwise = call->state;
    PER_ISA(convolution_prepare)(call, &job, algorithm, middle->layout);
    states->pointwise = call->state;
    call->state = states;
}

static void run(const AssayCall *call) {
    const States *states = call->state;
    PER_ISA(depthwise_run)(&(AssayCall){call->args, call->threads, states->depthwise});
    PER_ISA(convolution_run)(&(AssayCall){call->args, call->threads, states->pointwise});
}

ASSAY_KERNELS({"DepthwiseSeparableConvolutionLayer", BACKEND, "default", prepare, run,
               .tile = {TILE_COLUMNS, F32_LANES}})
