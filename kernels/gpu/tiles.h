// The launch of a detector that weighs each pixel against its neighbours. A group scores a tile in
// local memory, and then decides the pixels inside the tile's margin, so tiles overlap. The margin
// is a quad of pixels to each side, which keeps loads aligned, and a row above and below.
#ifndef ASSAY_KERNELS_GPU_TILES_H
#define ASSAY_KERNELS_GPU_TILES_H

#include "kernels/gpu/image/filter.h"

// A group has two work-items for each column. Where groups must be smaller, tiles are narrower.
enum {
    TILE_WIDTH = 64,
    LEAST_TILE_WIDTH = 16,
    TILE_HEIGHT = 16,
    INNER_WIDTH = TILE_WIDTH - 2 * FILTER_SPAN,
    INNER_HEIGHT = TILE_HEIGHT - 2,
};

static inline int tile_group(const AssayCall *call) {
    return assay_max(assay_gpu_group(call, 2 * TILE_WIDTH), LEAST_TILE_WIDTH);
}

static inline int tile_width(const AssayCall *call) {
    return assay_max(tile_group(call) / 2, LEAST_TILE_WIDTH);
}

// Rows of the launch's `defines`.
// clang-format off
#define TILE_DEFINES(call) {"TILE_WIDTH", tile_width(call)}, {"TILE_HEIGHT", TILE_HEIGHT}
// clang-format on

static inline void gpu_tiles_launch(AssayCall *call, AssayLaunch launch, AssayShape image) {
    assay_add_arg(&launch, assay_shape("shape", image));
    launch.global[0] =
        assay_ceil_div(image.width, tile_width(call) - 2 * FILTER_SPAN) * tile_group(call);
    launch.global[1] = assay_ceil_div(image.height, INNER_HEIGHT);
    launch.local[0] = tile_group(call);
    assay_gpu_launch(call, &launch);
}

#endif
