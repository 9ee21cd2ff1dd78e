// A group of work-items sums one tile of the output over one slice of the depth. With more than one
// slice, the sums go to scratch memory and a second launch adds them up.
#include "kernels/gpu/gemm/gemm.h"

#include "kernels/gpu/gemm/gemm_tiling.h"
#include "kernels/gpu/groups.h"

// A launch with the arguments that it takes to finish results.
static AssayLaunch output_launch(const Gemm *op, const char *entry) {
    const AssayTensor *c = op->c.shape.width > 0 ? &op->c : &op->a; // it is never read if absent
    return (AssayLaunch){.source = "gemm",
                         .entry = entry,
                         .args = {assay_output("dst", &op->dst), assay_input("c", c),
                                  assay_float("alpha", op->alpha), assay_float("beta", op->beta)}};
}

// An input has only the views that it needs, so that all fit in a shader's storage blocks.
static AssayArg matrix_arg(const char *name, const AssayTensor *matrix, bool is_aligned) {
    const bool in_packets = is_aligned && matrix->type == ASSAY_F32;
    return assay_viewed(in_packets ? ASSAY_PACKETS : ASSAY_WORDS, assay_input(name, matrix));
}

static void launch_products(AssayCall *call, const Gemm *op, const GemmTiling *tiling, int slices) {
    const bool is_tiled = tiling->rows > 1;
    const bool a_is_aligned = is_tiled && takes_aligned_quads(op, &op->a);
    const bool b_is_aligned = is_tiled && takes_aligned_quads(op, &op->b);
    const AssayDefine defines[] = {{"TILE_COLUMNS", tiling->columns},
                                   {"TILE_ROWS", tiling->rows},
                                   {"TILE_DEPTH", tiling->depth},
                                   {"BLOCKS_ACROSS", tiling->blocks.width},
                                   {"BLOCKS_DOWN", tiling->blocks.height},
                                   {"A_ALIGNED", a_is_aligned},
                                   {"B_ALIGNED", b_is_aligned},
                                   {"TRANSPOSES_A", op->transposes_a},
                                   {"TRANSPOSES_B", op->transposes_b},
                                   {"F32_OUTPUT", op->dst.type == ASSAY_F32}};
    AssayLaunch launch = output_launch(op, tiling->entry);
    memcpy(launch.defines, defines, sizeof defines);
    ADD_ARGS(&launch, matrix_arg("a", &op->a, a_is_aligned),
             is_tiled ? matrix_arg("b", &op->b, b_is_aligned) : assay_input("b", &op->b),
             assay_int("slices", slices), assay_int("columns", op->n), assay_int("rows", op->m),
             assay_int("depth", op->k), assay_int("slice_depth", tiling->slice_depth));
    // Dot products take so few columns that one dimension may not hold their groups.
    const int across = assay_ceil_div(op->n, tiling->columns);
    const int folds = !is_tiled && op->transposes_b ? assay_ceil_div(across, MAX_GROUPS) : 1;
    launch.global[0] = assay_ceil_div(across, folds) * tiling->group;
    launch.global[1] = assay_ceil_div(op->m, tiling->rows) * folds;
    launch.global[2] = slices * op->batches;
    launch.local[0] = tiling->group;
    assay_gpu_launch(call, &launch);
}

// Returns the tiling's name.
static const char *plan_tiling(AssayCall *call, const Gemm *op, GemmTiling tiling) {
    // Mesa's compiler for Mali takes many minutes to spill the sums of a large tile.
    if (!has_registers_for(call, &tiling)) {
        assay_skip(call, "a work-item keeps 128 sums, and this GPU has too few registers");
        return tiling.name;
    }
    const int slices = assay_ceil_div(op->k, tiling.slice_depth);
    if (slices == 1) {
        launch_products(call, op, &tiling, slices);
        return tiling.name;
    }
    Gemm sliced = *op;
    sliced.dst = *assay_gpu_scratch(
        call, ASSAY_F32, (AssayShape){assay_round_up(op->n, QUAD), op->m, slices, op->batches});
    sliced.alpha = 1;
    sliced.beta = 0;
    launch_products(call, &sliced, &tiling, slices);
    AssayLaunch add_slices = output_launch(op, "gemm_add_slices");
    ADD_ARGS(&add_slices, assay_viewed(ASSAY_PACKETS, assay_input("partial", &sliced.dst)),
             assay_int("slices", slices));
    assay_gpu_launch_rows(call, &add_slices, op->dst.shape, QUAD);
    return tiling.name;
}

// A tuned Tile is one of the portable kernel's.
const char *gpu_gemm(AssayCall *call, const Gemm *op) {
    const char *units = assay_tuned(call, "Tile", 0) ? NULL : gemm_on_matrix_units(call, op);
    return units ? units : plan_tiling(call, op, gemm_choose_tiling(call, op));
}

static void plan_default(AssayCall *call) {
    assay_note(call, "chose %s", gpu_gemm(call, call->args));
}

static void plan_large(AssayCall *call) {
    plan_tiling(call, call->args, gemm_square_tiling(call, call->args, LARGE_SIDE));
}

static void plan_small(AssayCall *call) {
    plan_tiling(call, call->args, gemm_square_tiling(call, call->args, SMALL_SIDE));
}

static void plan_rows(AssayCall *call) {
    plan_tiling(call, call->args, gemm_row_tiling(call, call->args));
}

#define SLICES "Slices=1,2,3,4,6,8,16,32"

#define DEFAULT_SIZES                                                                     \
    .tile = {SMALL_SIDE, FEW_ROWS, SMALL_DEPTH}, .block = {0, SMALL_SIDE, 2 * MIN_SLICE}, \
    .tune = "Tile=16,32,64,128 " SLICES

ASSAY_KERNELS(
    {"GEMM", "GPU", "default", plan_default, DEFAULT_SIZES},
    {"MatMul", "GPU", "default", plan_default, DEFAULT_SIZES},
    {"GEMM", "GPU", "tiled_large", plan_large, .tile = {LARGE_SIDE, LARGE_SIDE, LARGE_DEPTH},
     .block = {0, 0, 2 * MIN_SLICE}, .tune = SLICES},
    {"GEMM", "GPU", "tiled_small", plan_small, .tile = {SMALL_SIDE, SMALL_SIDE, SMALL_DEPTH},
     .block = {0, 0, 2 * MIN_SLICE}, .tune = SLICES},
    {"GEMM", "GPU", "gemv", plan_rows, .supports = "M <= 4", .tile = {SMALL_SIDE, 1, SMALL_DEPTH},
     .block = {0, 0, 2 * MIN_SLICE}, .tune = SLICES})
