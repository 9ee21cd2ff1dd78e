#include "kernels/gpu/matrix_units/hopper_product.h"

#include <math.h>

// A multiprocessor's shared memory, and what the driver takes of that for each block.
enum { UNIT_BYTES = 228 << 10, RESERVED_BYTES = 1 << 10 };

// A launch with more shared memory starts later, so only a long sum gains by more stages.
enum { FEW_STAGES = 4, MANY_STAGES = 8, MOST_STEPS_FOR_FEW = 16 };

enum { MOST_SLICES = 8 }; // as a cluster has blocks

// Nanoseconds on an H200, for each square of 64x64: to multiply a step of it, to fetch it, to store
// its sums, and to add its slices up. Only their ratios matter.
enum { MULTIPLY_NS = 72, FETCH_NS = 66, STORE_NS = 210, MEETING_NS = 680, SLICE_NS = 76 };
enum { TILE_NS = 90 };

// Of two that seem as fast, the earlier is.
static const HopperTiling TILINGS[] = {
    {64, 64, 1},   {64, 128, 1}, {128, 64, 1}, {64, 192, 1}, {128, 128, 1}, {128, 192, 1},
    {128, 256, 1}, {64, 64, 2},  {64, 64, 4},  {64, 64, 8},  {64, 128, 2},  {64, 128, 4},
};

static int depth_steps(const HopperProduct *product) {
    return assay_ceil_div(product->depth, HOPPER_SIDE);
}

static int count_tiles(const HopperProduct *product, HopperTiling tiling) {
    return assay_ceil_div(product->columns, tiling.columns) *
           assay_ceil_div(product->rows, tiling.rows) * product->batches;
}

// The time of the multiprocessor that has the most tiles.
static double estimate(const HopperProduct *product, HopperTiling tiling, int units) {
    const int tiles = count_tiles(product, tiling);
    // Whole clusters must fit at once.
    if (tiling.slices > 1 && tiles > units / MOST_SLICES * MOST_SLICES / tiling.slices)
        return INFINITY;
    const double across = (double)tiling.columns / HOPPER_SIDE;
    const double squares = across * tiling.rows / HOPPER_SIDE;
    const double fetched = across + (double)assay_min(product->rows, tiling.rows) / HOPPER_SIDE;
    const double step = fmax(squares * MULTIPLY_NS, fetched * FETCH_NS);
    const double tile =
        assay_ceil_div(depth_steps(product), tiling.slices) * step + squares * STORE_NS + TILE_NS;
    return tiling.slices > 1 ? tile + squares * (MEETING_NS + tiling.slices * SLICE_NS)
                             : tile * assay_ceil_div(tiles, units);
}

HopperTiling hopper_tiling(AssayCall *call, const HopperProduct *product) {
    const int units = assay_gpu_info(call).units;
    HopperTiling best = TILINGS[0];
    for (int i = 1; i < ASSAY_COUNT(TILINGS); i++)
        if (estimate(product, TILINGS[i], units) < estimate(product, best, units))
            best = TILINGS[i];
    const bool is_long = depth_steps(product) > MOST_STEPS_FOR_FEW * best.slices &&
                         count_tiles(product, best) <= units;
    return (HopperTiling){assay_tuned(call, "Rows", best.rows),
                          assay_tuned(call, "Columns", best.columns),
                          assay_tuned(call, "Slices", best.slices),
                          assay_tuned(call, "Stages", is_long ? MANY_STAGES : FEW_STAGES)};
}

// The shared memory that is not for stages. Slices meet in whole rounds of the cluster's blocks.
static int bytes_beside_stages(HopperTiling tiling) {
    enum { WARP_ROWS = 16 };
    const int met_rows =
        tiling.slices > 1 ? assay_round_up(tiling.rows, WARP_ROWS * tiling.slices) : 0;
    return tiling.rows * STAGING_BYTES + met_rows * tiling.columns * (int)sizeof(float) +
           BARRIER_BYTES;
}

void hopper_product(AssayCall *call, AssayLaunch launch, const HopperProduct *product,
                    HopperTiling tiling) {
    tiling.slices = assay_min(tiling.slices, assay_min(depth_steps(product), MOST_SLICES));
    const int stage_bytes = (tiling.rows + tiling.columns) * TILE_ROW_BYTES;
    const int room = UNIT_BYTES - RESERVED_BYTES - bytes_beside_stages(tiling);
    const int stages = assay_min(tiling.stages, room / stage_bytes);
    if (stages < 2) {
        assay_skip(call, "the slices of so large a tile leave no room for its factors");
        return;
    }
    launch.uses = HOPPER_SOURCES " hopper_product";
    launch.shared_bytes = bytes_beside_stages(tiling) + stages * stage_bytes;
    const int blocks = UNIT_BYTES / (launch.shared_bytes + RESERVED_BYTES);
    const AssayDefine defines[] = {{"BF16", product->b->type == ASSAY_BF16},
                                   {"TILE_ROWS", tiling.rows},
                                   {"TILE_COLUMNS", tiling.columns},
                                   {"SLICES", tiling.slices},
                                   {"STAGES", stages},
                                   {"BLOCKS", blocks},
                                   {"SHARED_BYTES", launch.shared_bytes},
                                   {"A_ALONG_DEPTH", product->a_along_depth},
                                   {"B_ALONG_DEPTH", product->b_along_depth},
                                   {"GATHERS", product->gathers},
                                   {"STORES_PACKETS", product->stores_packets}};
    AssayDefine *spare = launch.defines;
    while (spare->name)
        spare++;
    memcpy(spare, defines, sizeof defines);
    assay_add_arg(&launch, assay_arg_tile_map(product->b, HOPPER_SIDE));
    assay_add_arg(&launch, assay_arg_int4(assay_ceil_div(product->columns, tiling.columns),
                                          assay_ceil_div(product->rows, tiling.rows),
                                          product->batches, depth_steps(product)));
    const int tiles = count_tiles(product, tiling);
    const int clusters =
        tiling.slices > 1 ? tiles : assay_min(tiles, assay_gpu_info(call).units * blocks);
    launch.local[0] = tiling.rows / HOPPER_SIDE * WARPGROUP + (product->gathers ? WARPGROUP : WARP);
    launch.global[0] = clusters * tiling.slices * launch.local[0];
    assay_gpu_launch(call, &launch);
}
