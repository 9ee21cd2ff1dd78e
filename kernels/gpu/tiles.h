// The launch of a detector that weighs each pixel against its neighbours. A group scores a tile in
// local memory, and then decides the pixels inside the tile's margin, so tiles overlap. The margin
// is a quad of pixels to each side, which keeps loads aligned, and a row above and below.
#ifndef ASSAY_KERNELS_GPU_TILES_H
#define ASSAY_KERNELS_GPU_TILES_H

#include "kernels/gpu/image/filter.h"

enum {
    TILE_WIDTH = 64,
    TILE_HEIGHT = 16,
    TILE_GROUP = 2 * TILE_WIDTH,
    INNER_WIDTH = TILE_WIDTH - 2 * FILTER_SPAN,
    INNER_HEIGHT = TILE_HEIGHT - 2,
};

// Rows of the launch's `defines`.
// clang-format off
#define TILE_DEFINES {"TILE_WIDTH", TILE_WIDTH}, {"TILE_HEIGHT", TILE_HEIGHT}
// clang-format on

static inline void gpu_tiles_launch(AssayCall *call, AssayLaunch launch, AssayShape image) {
    assay_add_arg(&launch, assay_shape("shape", image));
    launch.global[0] = assay_ceil_div(image.width, INNER_WIDTH) * TILE_GROUP;
    launch.global[1] = assay_ceil_div(image.height, INNER_HEIGHT);
    launch.local[0] = TILE_GROUP;
    assay_gpu_launch(call, &launch);
}

#endif
