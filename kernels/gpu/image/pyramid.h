// The launches that make a level of a pyramid.
#ifndef ASSAY_KERNELS_GPU_IMAGE_PYRAMID_H
#define ASSAY_KERNELS_GPU_IMAGE_PYRAMID_H

#include "kernels/gpu/image/filter.h"

#include <assay/image.h>

// A work-item blurs two words of a row, of which it keeps one for the next level.
enum { PYRAMID_SPAN = 2 * FILTER_SPAN, PYRAMID_TILE_WIDTH = 2 * FILTER_TILE_WIDTH };

// Device memory for the Gaussian level that follows `src`.
static inline const AssayTensor *gpu_pyramid_scratch(AssayCall *call, const AssayTensor *src) {
    return assay_gpu_scratch(call, ASSAY_U8, assay_halved(src->shape));
}

// Writes the Gaussian level that follows `src`, and `src` itself to `copy` unless that is NULL.
static inline void gpu_pyramid_halve(AssayCall *call, const AssayTensor *next,
                                     const AssayTensor *copy, const AssayTensor *src,
                                     Border border) {
    const AssayLaunch launch = {
        .source = "pyramid",
        .entry = "halve",
        .args = {assay_input("src", src), assay_output("next", next),
                 assay_output("copy", copy ? copy : next), assay_flag("copies", copy != NULL),
                 assay_shape("src_shape", src->shape), gpu_border_arg(border)}};
    assay_gpu_launch_rows(call, &launch, next->shape, FILTER_SPAN);
}

#endif
