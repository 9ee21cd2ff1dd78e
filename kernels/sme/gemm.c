// GEMM by outer products. All four F32 tiles of ZA hold one square of the output, two vectors on a
// side. gemm_band.S, or gemm_band_sme2.S, does all the work on a band of that many rows.
#include "reference/gemm.h"

#include <assay/kernel.h>

// The assembly reads these in their order. Strides are in bytes.
typedef struct {
    const float *a;
    int64_t a_stride;
    const float *b;
    int64_t b_stride;
    const float *c; // or NULL
    int64_t c_stride;
    float *dst;
    int64_t dst_stride;
    float *panel; // room for the band of a, transposed
    int64_t rows, n, k;
    float alpha, beta;
} Band;

typedef void BandFunction(const Band *band);
BandFunction sme_gemm_band, sme2_gemm_band;
int sme_f32_lanes(void);

// SME2 stores this many columns of a panel at a time.
enum { PANEL_STEP = 4 };

typedef struct {
    BandFunction *multiply;
    int band_rows, bands; // in each batch
    float *panels;        // one for each thread
} Plan;

static size_t panel_floats(const Gemm *op, const Plan *plan) {
    return (size_t)plan->band_rows * (size_t)assay_ceil_div(op->k, PANEL_STEP) * PANEL_STEP;
}

static void multiply_bands(const AssayCall *call, AssayRange bands) {
    const Gemm *op = call->args;
    const Plan *plan = call->state;
    const int64_t size = sizeof(float);
    for (int i = bands.first; i < bands.end; i++) {
        const AssayPoint at = {.y = i % plan->bands * plan->band_rows, .n = i / plan->bands};
        plan->multiply(
            &(Band){.a = assay_address(&op->a, at),
                    .a_stride = op->a.stride * size,
                    .b = assay_address(&op->b, (AssayPoint){.n = at.n}),
                    .b_stride = op->b.stride * size,
                    .c = op->beta != 0 ? assay_address(&op->c, at) : NULL,
                    .c_stride = op->c.stride * size,
                    .dst = assay_address(&op->dst, at),
                    .dst_stride = op->dst.stride * size,
                    .panel = plan->panels + (size_t)bands.thread * panel_floats(op, plan),
                    .rows = assay_min(op->m - at.y, plan->band_rows),
                    .n = op->n,
                    .k = op->k,
                    .alpha = op->alpha,
                    .beta = op->beta});
    }
}

static void make_plan(AssayCall *call, BandFunction *multiply) {
    const Gemm *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    plan->multiply = multiply;
    plan->band_rows = 2 * sme_f32_lanes();
    plan->bands = assay_ceil_div(op->m, plan->band_rows);
    plan->panels =
        assay_scratch(call, (size_t)call->threads * panel_floats(op, plan) * sizeof(float));
}

static void prepare(AssayCall *call) {
    make_plan(call, sme_gemm_band);
}

static void prepare_sme2(AssayCall *call) {
    make_plan(call, sme2_gemm_band);
}

static void run(const AssayCall *call) {
    const Gemm *op = call->args;
    assay_parallel(call, op->batches * ((const Plan *)call->state)->bands, multiply_bands);
}

// The tile is that of 512-bit vectors, whose edges are those of the shorter ones too.
ASSAY_KERNELS({"GEMM", "SME", "default", prepare, run, .supports = "DataType == F32",
               .tile = {32, 32, 16}},
              {"GEMM", "SME", "sme2", prepare_sme2, run, .supports = "DataType == F32",
               .features = "sme2", .tile = {32, 32, 32}})
