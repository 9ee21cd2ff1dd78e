// A group of work-items sums one tile of the output over one slice of the depth. With more than one
// slice, the sums go to scratch memory and a second launch adds them up.
#include "kernels/gpu/gemm/gemm.h"

#include "kernels/gpu/groups.h"

// The source arranges a group as 16 work-items across and 8 down. A smaller group has a lower tile,
// so that each work-item has the same sums. Its rows of work-items go in pairs.
enum { GROUP = 128, ITEMS_ACROSS = 16, LEAST_TILED_GROUP = 2 * ITEMS_ACROSS };

// Enough groups to give each unit of a large GPU more than one.
enum { BUSY_GROUPS = 256 };

// With NVIDIA's GLES driver, more small tiles than this take a second turn.
enum { GLES_SMALL_GROUPS = 3 * BUSY_GROUPS / 2 };

// A thinner slice costs more in partial sums than it gains.
enum { MIN_SLICE = 128 };

// A limit where has_short_loops() is true.
enum { MAX_SOFTWARE_SLICE = 2048 };

// Rows of output up to which reading b once for each beats a tile that is mostly empty.
enum { FEW_ROWS = 4 };

enum { LARGE_SIDE = 128, LARGE_DEPTH = 8, SMALL_SIDE = 64, SMALL_DEPTH = 16 };

typedef struct {
    const char *name, *entry;
    int columns, rows, depth; // of a tile, and of one step through local memory
    int busy_groups;          // with fewer tiles than this, the depth is sliced
} Tiling;

// A work-item sums 16 rows of 8 in a large tile, and 8 rows of 4 in a small one. Both take the
// 16 KiB of local memory that GLES guarantees.
static const Tiling LARGE = {
    "tiled_large", "gemm_tiled", LARGE_SIDE, LARGE_SIDE, LARGE_DEPTH, BUSY_GROUPS,
};
static const Tiling SMALL = {
    "tiled_small", "gemm_tiled", SMALL_SIDE, SMALL_SIDE, SMALL_DEPTH, 2 * BUSY_GROUPS,
};
static const Tiling ROW = {"gemv", "gemm_row", SMALL_SIDE, 1, SMALL_DEPTH, 4 * BUSY_GROUPS};
static const Tiling DOTS = {"dots", "gemm_dots", 4, 1, SMALL_DEPTH, BUSY_GROUPS};

static int64_t count_tiles(const Gemm *op, Tiling tiling) {
    return (int64_t)assay_ceil_div(op->n, tiling.columns) * assay_ceil_div(op->m, tiling.rows) *
           op->batches;
}

static int slice_depth(AssayCall *call, const Gemm *op, Tiling tiling) {
    const int busy = assay_gpu_info(call).is_gles && tiling.rows == SMALL_SIDE ? GLES_SMALL_GROUPS
                                                                               : tiling.busy_groups;
    const int wanted = (int)(busy / count_tiles(op, tiling));
    const int slices =
        assay_max(assay_min(assay_tuned(call, "Slices", wanted), op->k / MIN_SLICE), 1);
    const int depth = assay_round_up(assay_ceil_div(op->k, slices), tiling.depth);
    return has_short_loops(call) ? assay_min(depth, MAX_SOFTWARE_SLICE) : depth;
}

// Whether each row is of whole and aligned vectors of four.
static bool has_aligned_rows(const AssayTensor *matrix) {
    return (matrix->offset | matrix->stride | matrix->batch_stride | matrix->shape.width) % 4 == 0;
}

// A launch with the arguments that it takes to finish results.
static AssayLaunch output_launch(const Gemm *op, const char *entry, const AssayTensor *partial,
                                 int slices) {
    const AssayTensor *c = op->c.shape.width > 0 ? &op->c : &op->a; // it is never read if absent
    return (AssayLaunch){.source = "gemm",
                         .entry = entry,
                         .args = {assay_output("dst", &op->dst), assay_input("c", c),
                                  assay_viewed(ASSAY_PACKETS, assay_output("partial", partial)),
                                  assay_float("alpha", op->alpha), assay_float("beta", op->beta),
                                  assay_int("slices", slices)}};
}

// An input has only the views that it needs, so that all fit in a shader's storage blocks.
static AssayArg matrix_arg(const char *name, const AssayTensor *matrix, bool is_aligned) {
    const bool in_packets = is_aligned && matrix->type == ASSAY_F32;
    return assay_viewed(in_packets ? ASSAY_PACKETS : ASSAY_WORDS, assay_input(name, matrix));
}

static void plan_tiling(AssayCall *call, const Gemm *op, Tiling tiling) {
    // Mesa's compiler for Mali takes many minutes to spill the sums of a large tile.
    if (tiling.rows == LARGE_SIDE && assay_gpu_info(call).has_few_registers) {
        assay_skip(call, "a work-item keeps 128 sums, and this GPU has too few registers");
        return;
    }
    const int group =
        assay_max(assay_gpu_group(call, GROUP), tiling.rows > 1 ? LEAST_TILED_GROUP : 1);
    tiling.rows = assay_max(tiling.rows * group / GROUP, 1);
    const bool takes_dots = tiling.entry == DOTS.entry;
    if (!takes_dots)
        tiling.columns = tiling.columns * assay_min(group, ITEMS_ACROSS) / ITEMS_ACROSS;
    const int depth = slice_depth(call, op, tiling);
    const int slices = assay_ceil_div(op->k, depth);
    const AssayShape sliced = {assay_round_up(op->n, 4), op->m, slices, op->batches};
    const AssayTensor *partial =
        assay_gpu_scratch(call, ASSAY_F32, slices > 1 ? sliced : (AssayShape){4, 1, 1, 1});
    // Only a fetch that has no branch needs a build for it.
    const bool is_aligned = loads_wait_at_branches(call) && tiling.rows > 1 &&
                            has_aligned_rows(&op->a) && has_aligned_rows(&op->b);
    AssayLaunch launch = output_launch(op, tiling.entry, partial, slices);
    launch.defines[0] = (AssayDefine){"TILE_COLUMNS", tiling.columns};
    launch.defines[1] = (AssayDefine){"TILE_ROWS", tiling.rows};
    launch.defines[2] = (AssayDefine){"TILE_DEPTH", tiling.depth};
    launch.defines[3] = (AssayDefine){"ALIGNED", is_aligned};
    launch.defines[4] = (AssayDefine){"TRANSPOSES_A", op->transposes_a};
    launch.defines[5] = (AssayDefine){"TRANSPOSES_B", op->transposes_b};
    assay_add_arg(&launch, matrix_arg("a", &op->a, is_aligned));
    assay_add_arg(&launch,
                  tiling.rows > 1 ? matrix_arg("b", &op->b, is_aligned) : assay_input("b", &op->b));
    assay_add_arg(&launch, assay_int("columns", op->n));
    assay_add_arg(&launch, assay_int("rows", op->m));
    assay_add_arg(&launch, assay_int("depth", op->k));
    assay_add_arg(&launch, assay_int("slice_depth", depth));
    // Dot products take so few columns that one dimension may not hold their groups.
    const int across = assay_ceil_div(op->n, tiling.columns);
    const int folds = takes_dots ? assay_ceil_div(across, MAX_GROUPS) : 1;
    launch.global[0] = assay_ceil_div(across, folds) * group;
    launch.global[1] = assay_ceil_div(op->m, tiling.rows) * folds;
    launch.global[2] = slices * op->batches;
    launch.local[0] = group;
    assay_gpu_launch(call, &launch);
    if (slices == 1)
        return;
    const AssayLaunch add_slices = output_launch(op, "gemm_add_slices", partial, slices);
    assay_gpu_launch_rows(call, &add_slices, op->dst.shape, 4);
}

// The large tile is the faster while it fills the device and little of it hangs over the edges.
static Tiling choose(const AssayCall *call, const Gemm *op) {
    if (op->m <= FEW_ROWS || assay_gpu_group(call, GROUP) < LEAST_TILED_GROUP)
        return op->transposes_b ? DOTS : ROW;
    const int64_t large_tiles = count_tiles(op, LARGE);
    const int64_t most_slices = assay_max(op->k / (2 * MIN_SLICE), 1);
    const bool fills = large_tiles * most_slices >= BUSY_GROUPS;
    const bool fits = 2 * count_tiles(op, SMALL) >= 7 * large_tiles;
    return fills && fits && !assay_gpu_info(call).has_few_registers ? LARGE : SMALL;
}

const char *gpu_gemm(AssayCall *call, const Gemm *op) {
    const char *units = gemm_on_matrix_units(call, op);
    if (units)
        return units;
    const int side = assay_tuned(call, "Tile", 0);
    const Tiling tiling = side == LARGE_SIDE   ? LARGE
                          : side == SMALL_SIDE ? SMALL
                                               : choose(call, op);
    plan_tiling(call, op, tiling);
    return tiling.name;
}

static void plan_default(AssayCall *call) {
    assay_note(call, "chose %s", gpu_gemm(call, call->args));
}

static void plan_large(AssayCall *call) {
    plan_tiling(call, call->args, LARGE);
}

static void plan_small(AssayCall *call) {
    plan_tiling(call, call->args, SMALL);
}

static void plan_rows(AssayCall *call) {
    plan_tiling(call, call->args, ROW);
}

#define SLICES "Slices=1,2,3,4,6,8,16,32"

#define DEFAULT_SIZES                                                                     \
    .tile = {SMALL_SIDE, FEW_ROWS, SMALL_DEPTH}, .block = {0, SMALL_SIDE, 2 * MIN_SLICE}, \
    .tune = "Tile=64,128 " SLICES

ASSAY_KERNELS(
    {"GEMM", "GPU", "default", plan_default, DEFAULT_SIZES},
    {"MatMul", "GPU", "default", plan_default, DEFAULT_SIZES},
    {"GEMM", "GPU", "tiled_large", plan_large, .tile = {LARGE_SIDE, LARGE_SIDE, LARGE_DEPTH},
     .block = {0, 0, 2 * MIN_SLICE}, .tune = SLICES},
    {"GEMM", "GPU", "tiled_small", plan_small, .tile = {SMALL_SIDE, SMALL_SIDE, SMALL_DEPTH},
     .block = {0, 0, 2 * MIN_SLICE}, .tune = SLICES},
    {"GEMM", "GPU", "gemv", plan_rows, .supports = "M <= 4", .tile = {SMALL_SIDE, 1, SMALL_DEPTH},
     .block = {0, 0, 2 * MIN_SLICE}, .tune = SLICES})
