// One pass, with sums that are exact for U8 and in double for F32.
#include "reference/mean_std_dev.h"

#include "kernels/simd/pixels.h"

#include <math.h>

enum {
    BYTE_RUN = 1 << 16, // the squares of this many bytes add up within 32 bits
    CHAINS = 4,         // independent sums, to hide the latency of addition
    F64_LANES = F32_LANES / 2,
};

typedef struct {
    double sum, squares;
} Totals;

typedef struct {
    const uint8_t *src;
    vu32 sums, squares;
} ByteSums;

typedef struct {
    const float *src;
    vf64 sums[CHAINS], squares[CHAINS];
} RealSums;

SPECIALISED void add_bytes(void *context, ptrdiff_t x, int count) {
    ByteSums *run = context;
    const vu8 pixels = bytes_load(run->src + x, count);
    run->sums += u32_fold_bytes(pixels);
    run->squares += u32_fold_squares(pixels);
}

SPECIALISED void add_reals(void *context, ptrdiff_t x, int count) {
    RealSums *run = context;
#pragma GCC unroll 4
    for (int i = 0; i < CHAINS; i++) {
        const int start = i / 2 * F32_LANES;
        if (start < count) {
            const vf64 values =
                f64_widen(reals_load(ASSAY_F32, run->src, x + start, count - start), i % 2);
            run->sums[i] += values;
            run->squares[i] += values * values;
        }
    }
}

static void total_bytes(const AssayCall *call, AssayRange rows) {
    const MeanStdDev *op = call->args;
    Totals totals = {0};
    for (int y = rows.first; y < rows.end; y++) {
        for (int x = 0; x < op->shape.width; x += BYTE_RUN) {
            ByteSums run = {(const uint8_t *)assay_row(&op->src, y) + x};
            in_steps(assay_min(op->shape.width - x, BYTE_RUN), U8_LANES, add_bytes, &run);
            totals.sum += u32_total(run.sums);
            totals.squares += u32_total(run.squares);
        }
    }
    ((Totals *)call->state)[rows.thread] = totals;
}

static void total_reals(const AssayCall *call, AssayRange rows) {
    const MeanStdDev *op = call->args;
    RealSums run = {0};
    for (int y = rows.first; y < rows.end; y++) {
        run.src = assay_row(&op->src, y);
        in_steps(op->shape.width, CHAINS * F64_LANES, add_reals, &run);
    }
    const vf64 sums = run.sums[0] + run.sums[1] + run.sums[2] + run.sums[3];
    const vf64 squares = run.squares[0] + run.squares[1] + run.squares[2] + run.squares[3];
    Totals totals = {0};
    for (int i = 0; i < F64_LANES; i++)
        totals = (Totals){totals.sum + sums[i], totals.squares + squares[i]};
    ((Totals *)call->state)[rows.thread] = totals;
}

static void prepare(AssayCall *call) {
    call->state = assay_scratch(call, (size_t)call->threads * sizeof(Totals));
}

static void run(const AssayCall *call) {
    const MeanStdDev *op = call->args;
    const Totals *partial = memset(call->state, 0, (size_t)call->threads * sizeof *partial);
    assay_parallel(call, assay_rows(op->shape), op->type == ASSAY_U8 ? total_bytes : total_reals);
    Totals all = {0};
    for (int i = 0; i < call->threads; i++)
        all = (Totals){all.sum + partial[i].sum, all.squares + partial[i].squares};
    const double count = (double)assay_elements(op->shape);
    const double mean = all.sum / count;
    const double variance = all.squares / count - mean * mean;
    *(float *)op->mean.data = (float)mean;
    *(float *)op->stddev.data = variance < 0 ? 0 : (float)sqrt(variance);
}

ASSAY_KERNELS({"MeanStdDev", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES}})
