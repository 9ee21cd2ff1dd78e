// The launches of neighbourhood filters on a U8 image. A source finds its place with row_item() and
// reads with src_line(), or else leaves both to strips.gpu.
#ifndef ASSAY_KERNELS_GPU_IMAGE_FILTER_H
#define ASSAY_KERNELS_GPU_IMAGE_FILTER_H

#include "kernels/gpu/groups.h"
#include "reference/neighbourhood.h"

enum {
    FILTER_SPAN = 4, // pixels of a work-item, which are one word
    FILTER_TILE_WIDTH = 32 * FILTER_SPAN,
    FILTER_TILE_HEIGHT = 8,
    FILTER_STRIP = 8, // rows of a work-item that takes a strip
};

// A wider group reads fewer cache lines for the pixels beside it.
enum { WIDE_IMAGE = 8000, WIDE_ITEMS_ACROSS = 64 };

// As src_line() takes it.
static inline AssayArg gpu_border_arg(Border border) {
    return assay_int("border", border.mode == BORDER_CONSTANT ? border.value : -1);
}

// `launch` gives the source, its own arguments, and up to three defines.
static inline void gpu_filter_strips(AssayCall *call, const AssayLaunch *launch,
                                     const AssayTensor *src, Border border, int radius) {
    // The products of a wide mask fill the registers.
    const int strip = radius > 2 ? FILTER_STRIP / 2 : FILTER_STRIP;
    AssayLaunch plan = {.source = launch->source,
                        .entry = launch->source,
                        .uses = "strip_lines strips",
                        .defines = {{"STRIP", strip},
                                    {"RADIUS", radius},
                                    launch->defines[0],
                                    launch->defines[1],
                                    launch->defines[2]},
                        .args = {assay_input("src", src), gpu_border_arg(border),
                                 assay_int("height", src->shape.height)},
                        .local = {src->shape.width >= WIDE_IMAGE ? WIDE_ITEMS_ACROSS : 0}};
    gpu_add_args(&plan, launch->args);
    AssayShape strips = src->shape;
    strips.height = assay_ceil_div(strips.height, strip);
    assay_gpu_launch_rows(call, &plan, strips, FILTER_SPAN);
}

// For a call whose `args` is an ImageFilter.
static inline void gpu_filter_image(AssayCall *call, const char *source, int radius,
                                    AssayDefine define) {
    const ImageFilter *op = call->args;
    const AssayLaunch launch = {
        .source = source, .defines = {define}, .args = {assay_output("dst", &op->dst)}};
    gpu_filter_strips(call, &launch, &op->src, op->border, radius);
}

// Smooths by (side centre side), with a 1 at either end if the radius is 2.
static inline AssayLaunch gpu_gradients_launch(const AssayTensor *dx, const AssayTensor *dy,
                                               int side, int centre) {
    return (AssayLaunch){.source = "gradients",
                         .defines = {{"SIDE", side}, {"CENTRE", centre}},
                         .args = {assay_output("dx", dx), assay_output("dy", dy)}};
}

// For a call whose `args` is a GradientFilter.
static inline void gpu_filter_gradients(AssayCall *call, int side, int centre) {
    const GradientFilter *op = call->args;
    const AssayLaunch launch = gpu_gradients_launch(&op->dx, &op->dy, side, centre);
    gpu_filter_strips(call, &launch, &op->src, op->border, 1);
}

#endif
