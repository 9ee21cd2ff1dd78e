// Products of F16 and BF16 on a GPU's matrix units. They sum in F32, as the other kernels do.
#include "kernels/gpu/gemm/gemm.h"

#include "kernels/gpu/groups.h"
#include "kernels/gpu/matrix_units/hopper_product.h"

// With fewer products, or fewer rows, a copy into whole packets costs more than the units gain.
enum { LEAST_COPIED_PRODUCTS = 1 << 24, LEAST_COPIED_ROWS = 5 };

// The tile of `mma`. It does not slice the depth, so it needs a good many to fill a GPU.
enum { MMA_SIDE = 128, MMA_DEPTH = 32, MMA_GROUP = 4 * WARP, LEAST_MMA_TILES = 16 };

static const AssayTensor *addends(const Gemm *op) {
    return op->beta != 0 ? &op->c : &op->dst; // it is then never read
}

static void plan_hopper(AssayCall *call, const Gemm *op) {
    const AssayTensor *a = in_whole_packets(call, &op->a);
    // The copy engine is slow to fill rows with zeros.
    const int copied_rows = op->transposes_a ? HOPPER_SIDE : assay_min(op->m, HOPPER_SIDE);
    const HopperProduct product = {op->m,
                                   op->n,
                                   op->k,
                                   op->batches,
                                   in_whole_packets(call, &op->b),
                                   .a_along_depth = !op->transposes_a,
                                   .b_along_depth = op->transposes_b,
                                   .stores_packets = has_whole_packets(&op->dst)};
    const AssayLaunch launch = {
        .source = "gemm_wgmma",
        .entry = "gemm_wgmma",
        .defines = {{"ADDS_C", op->beta != 0}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(addends(op)), assay_arg_int(op->n),
                 assay_arg_int(op->m), assay_arg_float(op->alpha), assay_arg_float(op->beta),
                 assay_arg_tile_map(a, copied_rows), assay_arg_int(copied_rows)}};
    hopper_product(call, launch, &product, hopper_tiling(call, &product));
}

static AssayArg factor_arg(const char *name, const AssayTensor *factor) {
    return assay_viewed(ASSAY_PACKETS, assay_input(name, factor));
}

static AssayArg size_arg(const char *name, const AssayTensor *factor) {
    return assay_pair(name, (AssayPair){factor->shape.width, factor->shape.height});
}

static void plan_warps(AssayCall *call, const Gemm *op) {
    const AssayTensor *a = in_whole_packets(call, &op->a);
    const AssayTensor *b = in_whole_packets(call, &op->b);
    const AssayLaunch launch = {
        .source = "gemm_mma",
        .entry = "gemm_mma",
        .uses = "warp_products gemm_mma_tile",
        .defines = {{"BF16", op->dst.type == ASSAY_BF16},
                    {"TILE", MMA_SIDE},
                    {"TILE_DEPTH", MMA_DEPTH},
                    {"A_ALONG_DEPTH", !op->transposes_a},
                    {"B_ALONG_DEPTH", op->transposes_b}},
        .args = {assay_output("dst", &op->dst), assay_input("c", addends(op)), factor_arg("a", a),
                 factor_arg("b", b), size_arg("a_size", a), size_arg("b_size", b),
                 assay_float("alpha", op->alpha), assay_float("beta", op->beta),
                 assay_int("columns", op->n), assay_int("rows", op->m), assay_int("depth", op->k)},
        .global = {[2] = op->batches},
        .local = {MMA_GROUP}};
    gpu_launch_groups(call, &launch,
                      assay_ceil_div(op->n, MMA_SIDE) * assay_ceil_div(op->m, MMA_SIDE));
}

static const char *warp_feature(const AssayCall *call, AssayType type) {
    return !assay_gpu_info(call).is_vulkan ? "sm_80"
           : type == ASSAY_F16             ? "f16_matrices"
                                           : "bf16_matrices";
}

const char *gemm_on_matrix_units(AssayCall *call, const Gemm *op) {
    const AssayType type = op->dst.type;
    if (!is_narrow_real(type) || op->a.type != type || op->b.type != type)
        return NULL;
    const double results = (double)op->m * op->n * op->batches;
    const bool needs_copy = !has_whole_packets(&op->a) || !has_whole_packets(&op->b);
    if (needs_copy && (op->m < LEAST_COPIED_ROWS || results * op->k < LEAST_COPIED_PRODUCTS))
        return NULL;
    if (suits_hopper(call, type)) {
        plan_hopper(call, op);
        return "wgmma";
    }
    if (!assay_gpu_has(call, warp_feature(call, type)) || assay_min(op->m, op->n) < MMA_SIDE / 4 ||
        results < LEAST_MMA_TILES * MMA_SIDE * MMA_SIDE)
        return NULL;
    plan_warps(call, op);
    return "mma";
}

static void plan_wgmma(AssayCall *call) {
    plan_hopper(call, call->args);
}

static void plan_mma(AssayCall *call) {
    plan_warps(call, call->args);
}

// clang-format off
#define WGMMA(op) \
    {op, "CUDA", "wgmma", plan_wgmma, .supports = NARROW_REALS, .features = HOPPER_FEATURE, \
     .tile = {HOPPER_SIDE, HOPPER_SIDE, HOPPER_SIDE}, .tune = HOPPER_TUNING}
#define MMA(op, backend, types, feature) \
    {op, backend, "mma", plan_mma, .supports = (types), .features = (feature), \
     .tile = {MMA_SIDE, MMA_SIDE, MMA_DEPTH}}
// clang-format on

ASSAY_KERNELS(WGMMA("GEMM"), WGMMA("MatMul"), MMA("GEMM", "CL", NARROW_REALS, "sm_80"),
              MMA("MatMul", "CL", NARROW_REALS, "sm_80"),
              MMA("GEMM", "CUDA", NARROW_REALS, "sm_80"),
              MMA("MatMul", "CUDA", NARROW_REALS, "sm_80"),
              MMA("GEMM", "Vulkan", NARROW_REALS, "f16_matrices"),
              MMA("MatMul", "Vulkan", "DataType == F16", "f16_matrices"),
              MMA("MatMul", "Vulkan", "DataType == BF16", "bf16_matrices"))
