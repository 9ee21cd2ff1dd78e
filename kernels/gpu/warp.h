// The launch that Remap and WarpAffine share.
#ifndef ASSAY_KERNELS_GPU_WARP_H
#define ASSAY_KERNELS_GPU_WARP_H

#include "reference/warp.h"

#include <assay/gpu.h>

enum { WARP_SPAN = 4, WARP_TILE_WIDTH = 32 * WARP_SPAN, WARP_TILE_HEIGHT = 8 };

// `x` and `y` are the arguments from which the entry finds each coordinate.
static inline void gpu_warp(AssayCall *call, const char *entry, AssayArg x, AssayArg y) {
    const Warp *warp = call->args;
    const AssayLaunch launch = {
        .source = "warp",
        .entry = entry,
        .args = {assay_arg_tensor(&warp->dst), assay_arg_tensor(&warp->src), x, y,
                 assay_arg_int(warp->interpolation == WARP_BILINEAR),
                 assay_arg_int(warp->border.mode == BORDER_CONSTANT ? warp->border.value : -1)}};
    assay_gpu_launch_rows(call, &launch, warp->shape, WARP_SPAN);
}

#endif
