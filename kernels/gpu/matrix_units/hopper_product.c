#include "kernels/gpu/matrix_units/hopper_product.h"

enum { RESERVED_BYTES = 1024 }; // of shared memory, for each block

static int depth_steps(const HopperProduct *product) {
    return assay_ceil_div(product->depth, HOPPER_SIDE);
}

static AssayShape count_tiles(const HopperProduct *product, HopperTiling tiling) {
    return (AssayShape){assay_ceil_div(product->columns, tiling.columns),
                        assay_ceil_div(product->rows, tiling.rows * tiling.sharers),
                        product->batches, depth_steps(product)};
}

static HopperTiling choose(const AssayCall *call, const HopperProduct *product) {
    (void)call;
    return (int64_t)product->rows * product->columns > 1 << 21 ? (HopperTiling){128, 256, 2, 1, 1}
                                                      : (HopperTiling){64, 64, 1, 1, 1};
}

static HopperTiling tuned(AssayCall *call, HopperTiling usual) {
    return (HopperTiling){
        assay_tuned(call, "Rows", usual.rows), assay_tuned(call, "Columns", usual.columns),
        assay_tuned(call, "Sharers", usual.sharers), assay_tuned(call, "Slices", usual.slices),
        assay_tuned(call, "Blocks", usual.blocks)};
}

void hopper_product(AssayCall *call, AssayLaunch launch, const HopperProduct *product,
                    HopperTiling tiling) {
    tiling = tuned(call, tiling.rows ? tiling : choose(call, product));
    tiling.slices = assay_min(tiling.slices, depth_steps(product));
    const AssayShape tiles = count_tiles(product, tiling);
    const int count = tiles.width * tiles.height * tiles.channels;
    const int room = assay_gpu_info(call).units * tiling.blocks / tiling.sharers;
    const int clusters = tiling.slices > 1 ? count : assay_min(count, room);
    launch.uses = HOPPER_SOURCES " hopper_product";
    launch.shared_bytes = (HOPPER_SHARED_BYTES + RESERVED_BYTES) / tiling.blocks - RESERVED_BYTES;
    const AssayDefine defines[] = {{"BF16", product->b->type == ASSAY_BF16},
                                   {"TILE_ROWS", tiling.rows},
                                   {"TILE_COLUMNS", tiling.columns},
                                   {"SHARERS", tiling.sharers},
                                   {"SLICES", tiling.slices},
                                   {"BLOCKS", tiling.blocks},
                                   {"SHARED_BYTES", launch.shared_bytes},
                                   {"A_ALONG_DEPTH", product->a_along_depth},
                                   {"B_ALONG_DEPTH", product->b_along_depth},
                                   {"GATHERS", product->gathers},
                                   {"STORES_PACKETS", product->stores_packets}};
    memcpy(launch.defines + 1, defines, sizeof defines);
    assay_add_arg(&launch, assay_arg_tile_map(product->b, HOPPER_SIDE));
    assay_add_arg(&launch, assay_arg_shape(tiles));
    launch.local[0] = tiling.rows / HOPPER_SIDE * WARPGROUP + (product->gathers ? WARPGROUP : WARP);
    launch.global[0] = clusters * tiling.sharers * tiling.slices * launch.local[0];
    assay_gpu_launch(call, &launch);
}
