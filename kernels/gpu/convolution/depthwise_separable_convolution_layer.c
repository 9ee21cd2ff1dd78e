// The two layers run in turn, by way of an image in scratch memory.
#include "reference/depthwise_separable_convolution_layer.h"

#include "kernels/gpu/convolution/convolution_plan.h"
#include "kernels/gpu/convolution/depthwise.h"

static void plan(AssayCall *call) {
    SeparableLayer op = *(const SeparableLayer *)call->args;
    AssayTensor *middle = &op.depthwise.layer.dst;
    *middle = *assay_gpu_scratch(call, middle->type, middle->shape);
    middle->layout = op.depthwise.layer.layout;
    if (!middle->buffer)
        return;
    op.pointwise.layer.src = *middle;
    gpu_depthwise(call, &op.depthwise);
    const Correlation job = layer_correlation(&op.pointwise);
    convolution_tiled(call, &job, true);
}

ASSAY_KERNELS({"DepthwiseSeparableConvolutionLayer", "GPU", "default", plan,
               .tile = {CONVOLUTION_TILE, CONVOLUTION_STEP}})
