// Large tiles waste the fewest instructions, and small ones leave the fewest units of the GPU idle.
// So this estimates the time of each tiling with each number of slices, and takes the least.
#include "kernels/gpu/gemm/gemm_tiling.h"

#include "kernels/gpu/groups.h"

#include <math.h>

// Those of a large GPU, where the API does not tell.
enum { USUAL_UNITS = 132 };

// A smaller group has a lower tile, so that each work-item has the same sums. Its rows of 16
// work-items go in pairs.
enum { ITEMS_ACROSS = 16, LEAST_TILED_GROUP = 2 * ITEMS_ACROSS };

enum { MOST_SLICES = 48, THINNEST_SLICE = MIN_SLICE * 3 / 4 };

// A limit where has_short_loops() is true.
enum { MAX_SOFTWARE_SLICE = 2048 };

// The times are in nanoseconds, as fitted to an H200.
typedef struct {
    GemmTiling tiling;
    int step;    // for which one step of a group keeps a unit busy
    int latency; // of a step, if the unit has nothing else to do
    int finish;  // for a group to add up and store its sums
} Candidate;

#define TILES(name, ...) \
    { name, "gemm_tiled", __VA_ARGS__ }

// Those from 32x64 on have teams of work-items, which slice the depth with no second launch.
static const Candidate CANDIDATES[] = {
    {TILES("tiled_large", LARGE_SIDE, LARGE_SIDE, LARGE_DEPTH, 128, {2, 4}), 707, 364, 2721},
    {TILES("tiled_small", SMALL_SIDE, SMALL_SIDE, SMALL_DEPTH, 128, {1, 2}), 411, 407, 233},
    {TILES("tiles of 64x128", 128, 64, 16, 128, {2, 2}), 715, 571, 739},
    {TILES("tiles of 32x64", 64, 32, 32, 128, {2, 2}), 451, 472, 555},
    {TILES("tiles of 32x32", 32, 32, 32, 128, {1, 2}), 245, 303, 274},
    {TILES("deep tiles of 32x32", 32, 32, 64, 256, {1, 2}), 532, 227, 574},
    {TILES("tiles of 16x16", 16, 16, 64, 256, {1, 1}), 217, 172, 216},
};
enum { LARGE, SMALL };

// What an element costs more if it is fetched alone, and what a partial sum costs.
static const double UNALIGNED_NS = 0.056, PARTIAL_NS = 0.0015;

// The launch that adds up the slices. CUDA and Vulkan send theirs together, and so pay less.
static const double LAUNCH_NS = 4500, RECORDED_LAUNCH_NS = 3000;

// A launch takes longer than so few products, so they get no builds of their own.
static bool is_tiny(const Gemm *op) {
    return (double)op->m * op->n * op->k * op->batches < 1 << 19;
}

bool takes_aligned_quads(const Gemm *op, const AssayTensor *matrix) {
    const ptrdiff_t sizes =
        matrix->offset | matrix->stride | matrix->batch_stride | matrix->shape.width;
    return !is_tiny(op) && sizes % QUAD == 0;
}

static int64_t count_tiles(const Gemm *op, const GemmTiling *tiling) {
    return (int64_t)assay_ceil_div(op->n, tiling->columns) * assay_ceil_div(op->m, tiling->rows) *
           op->batches;
}

static int depth_of_slices(const AssayCall *call, const Gemm *op, const GemmTiling *tiling,
                           int slices) {
    const int most = assay_min(op->k / (tiling->rows > 1 ? THINNEST_SLICE : MIN_SLICE),
                               MAX_GROUPS / op->batches);
    const int count = assay_max(assay_min(slices, most), 1);
    const int depth = assay_round_up(assay_ceil_div(op->k, count), tiling->depth);
    return has_short_loops(call) ? assay_min(depth, MAX_SOFTWARE_SLICE) : depth;
}

static int local_bytes(const GemmTiling *tiling) {
    return 2 * tiling->depth * (tiling->rows + tiling->columns) * (int)sizeof(float);
}

// For so many groups that share a unit at once. They hide one another's latency.
static double time_together(const Gemm *op, const Candidate *candidate, double groups) {
    const GemmTiling *tiling = &candidate->tiling;
    const int steps = tiling->slice_depth / tiling->depth;
    const int unaligned_lines = (takes_aligned_quads(op, &op->a) ? 0 : tiling->rows) +
                                (takes_aligned_quads(op, &op->b) ? 0 : tiling->columns);
    const double step = candidate->step + UNALIGNED_NS * unaligned_lines * tiling->depth;
    return hypot(groups * (steps * step + candidate->finish), (double)steps * candidate->latency);
}

static double estimate(const AssayCall *call, const Gemm *op, const Candidate *candidate) {
    const AssayGpuInfo info = assay_gpu_info(call);
    const GemmTiling *tiling = &candidate->tiling;
    const int slices = assay_ceil_div(op->k, tiling->slice_depth);
    const int units = info.units > 0 && !is_tiny(op) ? info.units : USUAL_UNITS;
    const double groups = ceil((double)count_tiles(op, tiling) * slices / units);
    const int room = SHADER_UNIT_BYTES / local_bytes(tiling);
    const double turns = info.is_gles ? ceil(groups / room) : 1;
    const double products = (turns - 1) * time_together(op, candidate, room) +
                            time_together(op, candidate, groups - (turns - 1) * room);
    if (slices == 1)
        return products;
    return products + (info.is_cuda || info.is_vulkan ? RECORDED_LAUNCH_NS : LAUNCH_NS) +
           PARTIAL_NS * op->m * op->n * op->batches * slices;
}

static Candidate with_best_slices(AssayCall *call, const Gemm *op, Candidate best) {
    const int tuned = assay_tuned(call, "Slices", 0);
    best.tiling.slice_depth = depth_of_slices(call, op, &best.tiling, tuned);
    Candidate other = best;
    for (int slices = 2; slices <= MOST_SLICES && tuned == 0; slices++) {
        other.tiling.slice_depth = depth_of_slices(call, op, &other.tiling, slices);
        if (estimate(call, op, &other) < estimate(call, op, &best))
            best = other;
    }
    return best;
}

// Shaders are slow with the large tile, and with fewer than three groups on a unit unless there are
// many turns of them.
static bool suits_shaders(const Gemm *op, const GemmTiling *tiling) {
    enum { MANY_TILES = 512 };
    if (3 * local_bytes(tiling) <= SHADER_UNIT_BYTES)
        return tiling->rows < LARGE_SIDE;
    return tiling->columns == LARGE_SIDE && count_tiles(op, tiling) >= MANY_TILES;
}

static bool fits(const AssayCall *call, const Gemm *op, const GemmTiling *tiling) {
    const AssayGpuInfo info = assay_gpu_info(call);
    if (info.is_gles && !suits_shaders(op, tiling))
        return false;
    return assay_gpu_group(call, tiling->group) == tiling->group &&
           local_bytes(tiling) <= info.local_memory && has_registers_for(call, tiling) &&
           assay_ceil_div(op->m, tiling->rows) <= MAX_GROUPS &&
           assay_ceil_div(op->n, tiling->columns) <= MAX_GROUPS;
}

GemmTiling gemm_square_tiling(AssayCall *call, const Gemm *op, int side) {
    Candidate square = CANDIDATES[side == LARGE_SIDE ? LARGE : SMALL];
    const int group = assay_max(assay_gpu_group(call, square.tiling.group), LEAST_TILED_GROUP);
    square.tiling.rows = square.tiling.rows * group / square.tiling.group;
    square.tiling.group = group;
    return with_best_slices(call, op, square).tiling;
}

// Memory bounds these, so they are sliced until there are so many groups.
GemmTiling gemm_row_tiling(AssayCall *call, const Gemm *op) {
    enum { GROUP = 128, BUSY_ROW_GROUPS = 1024, BUSY_DOT_GROUPS = 256 };
    const int group = assay_gpu_group(call, GROUP);
    const GemmTiling dots = {"dots", "gemm_dots", QUAD, 1, SMALL_DEPTH, group};
    const GemmTiling row = {"gemv", "gemm_row",  QUAD * assay_min(group, ITEMS_ACROSS),
                            1,      SMALL_DEPTH, group};
    GemmTiling tiling = op->transposes_b ? dots : row;
    const int wanted =
        (int)((op->transposes_b ? BUSY_DOT_GROUPS : BUSY_ROW_GROUPS) / count_tiles(op, &tiling));
    tiling.slice_depth = depth_of_slices(call, op, &tiling, assay_tuned(call, "Slices", wanted));
    return tiling;
}

GemmTiling gemm_choose_tiling(AssayCall *call, const Gemm *op) {
    const int rows = assay_tuned(call, "Tile", 0);
    if (rows == 0 &&
        (op->m <= FEW_ROWS || assay_gpu_group(call, LEAST_TILED_GROUP) < LEAST_TILED_GROUP))
        return gemm_row_tiling(call, op);
    GemmTiling best = gemm_square_tiling(call, op, rows);
    double least = INFINITY;
    for (int i = 0; i < ASSAY_COUNT(CANDIDATES); i++) {
        const Candidate candidate = with_best_slices(call, op, CANDIDATES[i]);
        if (fits(call, op, &candidate.tiling) && (rows == 0 || rows == candidate.tiling.rows) &&
            estimate(call, op, &candidate) < least) {
            best = candidate.tiling;
            least = estimate(call, op, &candidate);
        }
    }
    return best;
}
