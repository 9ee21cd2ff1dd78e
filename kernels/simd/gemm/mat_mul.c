// GEMM's kernels, with other packing for an operand that is transposed.
#include "reference/mat_mul.h"

#include "kernels/simd/gemm/gemm.h"
#include "kernels/simd/gemm/gemm_blocked.h"
#include "kernels/simd/gemm/gemm_transposed.h"
#include "kernels/simd/gemm/pair_product.h"
#include "kernels/x86/amx/pairs.h"

enum { DOT_STRIP = 64 };

static void prepare_blocked(AssayCall *call) {
    const MatMul *op = call->args;
    const bool reads_a_in_place = op->type == ASSAY_F32 && !op->transposes_a;
    PER_ISA(gemm_blocked_prepare)
    (call, reads_a_in_place ? PACK_B : PACK_BOTH, PER_ISA(gemm_pack_transposed));
}

static Panel packed_a(const AssayCall *call, int thread) {
    const MatMul *op = call->args;
    const ptrdiff_t stride = assay_round_up(op->k, LINE_FLOATS);
    return (Panel){(float *)call->state + (ptrdiff_t)thread * op->m * stride, stride};
}

static void prepare_dots(AssayCall *call) {
    const MatMul *op = call->args;
    const size_t rows = (size_t)call->threads * (size_t)op->m;
    call->state =
        assay_scratch(call, rows * (size_t)assay_round_up(op->k, LINE_FLOATS) * sizeof(float));
}

// Strips of columns are numbered through all batches.
static void dot_strips(const AssayCall *call, AssayRange strips) {
    const MatMul *op = call->args;
    const int across = assay_ceil_div(op->n, DOT_STRIP);
    const Panel a = packed_a(call, strips.thread);
    Packer *pack = op->transposes_a ? PER_ISA(gemm_pack_transposed) : PER_ISA(gemm_pack);
    _Alignas(VECTOR_BYTES) float sums[MAX_DOT_ROWS * DOT_STRIP] = {0};
    for (int strip = strips.first; strip < strips.end; strip++) {
        const int batch = strip / across;
        const int x = strip % across * DOT_STRIP;
        const int columns = assay_min(op->n - x, DOT_STRIP);
        if (strip == strips.first || x == 0)
            pack(&op->a, (Patch){{.n = batch}, op->k, op->m}, a);
        PER_ISA(gemm_row_dots)
        (a, op->m, &op->b, (Patch){{0, x, 0, batch}, op->k, columns}, (Panel){sums, DOT_STRIP});
        PER_ISA(gemm_finish)
        (op, (Patch){{x, 0, 0, batch}, columns, op->m}, (Panel){sums, DOT_STRIP});
    }
}

static void run_dots(const AssayCall *call) {
    const MatMul *op = call->args;
    assay_parallel(call, assay_ceil_div(op->n, DOT_STRIP) * op->batches, dot_strips);
}

typedef struct {
    void (*prepare)(AssayCall *call);
    void (*run)(const AssayCall *call);
} Method;

#if defined(PAIR_FEATURE)
static bool has_pairs, has_amx; // set by `prepare`, since asking takes as long as a small product
#endif

static Method choose(const MatMul *op) {
#if defined(PAIR_FEATURE)
    // Packing b in each call pays only if several rows use it.
    const bool packs_pairs = op->type == ASSAY_BF16 && (op->constant_b || op->m > MAX_DOT_ROWS);
    if (has_amx && packs_pairs && amx_pairs_pay(op))
        return (Method){amx_pairs_prepare, amx_pairs_run};
    if (has_pairs && packs_pairs)
        return (Method){PER_ISA(pair_product_prepare), PER_ISA(pair_product_run)};
#endif
    if (!op->transposes_a && !op->transposes_b)
        return (Method){PER_ISA(gemm_prepare), PER_ISA(gemm_run)};
    if (op->transposes_b && op->m <= MAX_DOT_ROWS)
        return (Method){prepare_dots, run_dots};
    return (Method){prepare_blocked, PER_ISA(gemm_blocked_run)};
}

static void prepare(AssayCall *call) {
#if defined(PAIR_FEATURE)
    has_pairs = assay_cpu_has(PAIR_FEATURE);
    has_amx = assay_cpu_has(AMX_PAIR_FEATURES);
#endif
    choose(call->args).prepare(call);
}

static void run(const AssayCall *call) {
    choose(call->args).run(call);
}

_Static_assert(MAX_DOT_ROWS == 4, "the rows below name it");

ASSAY_KERNELS({"MatMul", BACKEND, "default", prepare, run, .supports = "not TransposeB or M > 4",
               BLOCKED_SIZES},
              {"MatMul", BACKEND, "default", prepare, run, .supports = "TransposeB and M <= 4",
               .tile = {DOT_SUMS, MAX_DOT_ROWS, F32_LANES}, .block = {DOT_STRIP}})
