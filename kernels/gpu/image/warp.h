// The launch that Remap and WarpAffine share.
#ifndef ASSAY_KERNELS_GPU_IMAGE_WARP_H
#define ASSAY_KERNELS_GPU_IMAGE_WARP_H

#include "reference/warp.h"

#include <assay/gpu.h>

// Work-groups are narrow, since a long row of results, once turned, crosses many cache lines.
enum { WARP_ACROSS = 16, WARP_SPAN = 4 };
enum { WARP_TILE_WIDTH = WARP_ACROSS * WARP_SPAN, WARP_TILE_HEIGHT = 16 };

// `x` and `y` are the arguments from which the entry finds each coordinate.
static inline void gpu_warp(AssayCall *call, const char *entry, AssayArg x, AssayArg y) {
    const Warp *warp = call->args;
    const AssayLaunch launch = {.source = "warp",
                                .entry = entry,
                                .uses = "bilinear",
                                .defines = {{"BILINEAR", warp->interpolation == WARP_BILINEAR},
                                            {"HAS_CONSTANT", warp->border.mode == BORDER_CONSTANT},
                                            {"IS_WIDE", warp->shape.width > 1}},
                                .args = {assay_output("dst", &warp->dst),
                                         assay_input("src", &warp->src), x, y,
                                         assay_int("border", warp->border.value)},
                                .local = {WARP_ACROSS}};
    assay_gpu_launch_rows(call, &launch, warp->shape, WARP_SPAN);
}

#endif
