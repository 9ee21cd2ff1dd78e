// The launch of a neighbourhood filter on a U8 image. Its source finds its place with row_item(),
// and reads with LOAD_LINE() in OpenCL or U8_IMAGE in GLES.
#ifndef ASSAY_KERNELS_GPU_FILTER_H
#define ASSAY_KERNELS_GPU_FILTER_H

#include "reference/neighbourhood.h"

#include <assay/gpu.h>

enum {
    FILTER_SPAN = 4, // pixels of a work-item, which are one word
    FILTER_TILE_WIDTH = 32 * FILTER_SPAN,
    FILTER_TILE_HEIGHT = 8,
};

static inline AssayArg gpu_border_arg(Border border) {
    return assay_arg_int(border.mode == BORDER_CONSTANT ? border.value : -1);
}

// Appends two arguments: `int border` and `int4 shape`.
static inline void gpu_filter_launch(AssayCall *call, const AssayLaunch *launch, AssayShape shape,
                                     Border border) {
    AssayLaunch plan = *launch;
    int count = 0;
    while (count < ASSAY_MAX_ARGS - 1 && plan.args[count].kind != ASSAY_ARG_END)
        count++;
    plan.args[count] = gpu_border_arg(border);
    assay_gpu_launch_rows(call, &plan, shape, FILTER_SPAN);
}

// For a call whose `args` is an ImageFilter. The arguments are dst, src, border and shape.
static inline void gpu_filter_image(AssayCall *call, const char *source, AssayDefine define) {
    const ImageFilter *op = call->args;
    const AssayLaunch launch = {.source = source,
                                .entry = source,
                                .defines = {define},
                                .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src)}};
    gpu_filter_launch(call, &launch, op->shape, op->border);
}

// For a call whose `args` is a GradientFilter, and which smooths by (side centre side).
static inline void gpu_filter_gradients(AssayCall *call, int side, int centre) {
    const GradientFilter *op = call->args;
    const AssayLaunch launch = {
        .source = "gradients",
        .entry = "gradients",
        .defines = {{"SIDE", side}, {"CENTRE", centre}},
        .args = {assay_arg_tensor(&op->dx), assay_arg_tensor(&op->dy), assay_arg_tensor(&op->src)}};
    gpu_filter_launch(call, &launch, op->shape, op->border);
}

#endif
