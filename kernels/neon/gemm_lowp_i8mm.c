// GEMMLowp by SMMLA, which adds the product of 2x8 and 8x2 signed bytes to 2x2 sums.
//
// Both matrices are packed as vectors that hold eight steps of depth for a pair of rows or of
// columns. With the bytes made signed, and A and B the offsets that then remain,
//
//   sum (a + A)(b + B) = sum ab + B sum a + A (sum b + K B)
//
// Intermediate sums may wrap, since the result fits in 32 bits.
#include "kernels/simd/dot.h"
#include "kernels/simd/pixels.h"
#include "kernels/simd/requantise.h"
#include "reference/gemm_lowp.h"

#include <assay/kernel.h>

enum { ROWS = 6, COLUMNS = 16, STEP = 8, ROW_PAIRS = ROWS / 2, COLUMN_PAIRS = COLUMNS / 2 };

typedef struct {
    vu32 terms[COLUMNS / 4]; // of each column
    vu8 pairs[][COLUMN_PAIRS];
} Strip;

typedef struct {
    uint32_t terms[ROWS];
    vu8 pairs[][ROW_PAIRS];
} Band;

typedef struct {
    int steps, strip_count;
    uint8_t flip;
    uint32_t offset_a, offset_b;
    size_t strip_bytes, band_bytes;
    char *strips;
    char *bands; // one for each thread
} Plan;

// This is assembly so that the compiler uses nothing else that an older CPU lacks.
static inline vu32 add_product(vu32 sums, vu8 rows, vu8 columns) {
    ENCODED(SMMLA, sums, rows, columns);
    return sums;
}

// One row's four sums, from those of two pairs of columns.
static inline vu32 row_of(vu32 left, vu32 right, int row) {
    return (vu32)(row ? vzip2q_u64((uint64x2_t)left, (uint64x2_t)right)
                      : vzip1q_u64((uint64x2_t)left, (uint64x2_t)right));
}

// Each round of zips moves one bit of a byte's row into its place in the vector.
static inline void transpose(vu8 rows[STEP]) {
#pragma GCC unroll 3
    for (int round = 0; round < 3; round++) {
        vu8 zipped[STEP];
        for (ptrdiff_t i = 0; i < STEP / 2; i++) {
            zipped[2 * i] = vzip1q_u8(rows[i], rows[i + STEP / 2]);
            zipped[2 * i + 1] = vzip2q_u8(rows[i], rows[i + STEP / 2]);
        }
        for (int i = 0; i < STEP; i++)
            rows[i] = zipped[i];
    }
}

static void pack_strip(const GemmLowp *op, const Plan *plan, int x, Strip *strip) {
    const int columns = assay_min(op->n - x, COLUMNS);
    vu32 sums[COLUMN_PAIRS] = {0};
    for (int step = 0; step < plan->steps; step++) {
        vu8 rows[STEP];
#pragma GCC unroll 8
        for (int i = 0; i < STEP; i++) {
            const int k = step * STEP + i;
            const uint8_t *b = op->b.data;
            rows[i] = k < op->k ? bytes_load(b + k * op->b.stride + x, columns) ^ plan->flip
                                : u8_splat(0);
        }
        transpose(rows);
        for (int i = 0; i < COLUMN_PAIRS; i++) {
            strip->pairs[step][i] = rows[i];
            sums[i] = add_product(sums[i], u8_splat(1), rows[i]);
        }
    }
    uint32_t bias[COLUMNS] = {0};
    if (op->bias.data)
        memcpy(bias, (const uint32_t *)op->bias.data + x, (size_t)columns * sizeof *bias);
    for (ptrdiff_t i = 0; i < COLUMNS / 4; i++) {
        const vu32 totals = row_of(sums[2 * i], sums[2 * i + 1], 0);
        strip->terms[i] =
            (totals + (uint32_t)op->k * plan->offset_b) * plan->offset_a + vld1q_u32(bias + 4 * i);
    }
}

static void pack_strips(const AssayCall *call, AssayRange strips) {
    const Plan *plan = call->state;
    for (int i = strips.first; i < strips.end; i++)
        pack_strip(call->args, plan, i * COLUMNS,
                   (Strip *)(plan->strips + (size_t)i * plan->strip_bytes));
}

// Past the row's end it gives `flip`, which is 0 once it is flipped.
static inline uint8x8_t load_step(const uint8_t *row, int left, uint8_t flip) {
    if (left >= STEP)
        return vld1_u8(row);
    uint8x8_t bytes = vdup_n_u8(flip);
    memcpy(&bytes, row, (size_t)left);
    return bytes;
}

// Rows past the last repeat it, and their sums are dropped.
static void pack_band(const GemmLowp *op, const Plan *plan, int y, Band *band) {
    for (ptrdiff_t pair = 0; pair < ROW_PAIRS; pair++) {
        const uint8_t *upper = assay_row(&op->a, assay_min(y + 2 * (int)pair, op->m - 1));
        const uint8_t *lower = assay_row(&op->a, assay_min(y + 2 * (int)pair + 1, op->m - 1));
        vu32 sums = {0};
        for (int k = 0; k < op->k; k += STEP) {
            const vu8 rows = vcombine_u8(load_step(upper + k, op->k - k, plan->flip),
                                         load_step(lower + k, op->k - k, plan->flip)) ^
                             plan->flip;
            band->pairs[k / STEP][pair] = rows;
            sums = add_product(sums, rows, u8_splat(1));
        }
        band->terms[2 * pair] = sums[0] * plan->offset_b;
        band->terms[2 * pair + 1] = sums[2] * plan->offset_b;
    }
}

static void multiply(const Band *band, const Strip *strip, int steps,
                     vs32 tile[ROWS][COLUMNS / 4]) {
    vu32 sums[ROW_PAIRS][COLUMN_PAIRS] = {0};
    for (int step = 0; step < steps; step++) {
#pragma GCC unroll 8
        for (int x = 0; x < COLUMN_PAIRS; x++) {
#pragma GCC unroll 3
            for (int y = 0; y < ROW_PAIRS; y++)
                sums[y][x] = add_product(sums[y][x], band->pairs[step][y], strip->pairs[step][x]);
        }
    }
#pragma GCC unroll 6
    for (int y = 0; y < ROWS; y++) {
#pragma GCC unroll 4
        for (ptrdiff_t x = 0; x < COLUMNS / 4; x++)
            tile[y][x] = (vs32)(row_of(sums[y / 2][2 * x], sums[y / 2][2 * x + 1], y % 2) +
                                strip->terms[x] + band->terms[y]);
    }
}

static void store_row(const GemmLowp *op, AssayPoint at, const vs32 sums[COLUMNS / 4]) {
    const int columns = assay_min(op->n - at.x, COLUMNS);
    void *dst = assay_address(&op->dst, at);
    if (op->stage != STAGE_NONE)
        bytes_store(dst, columns,
                    bytes_requantise(&op->requantiser, unsigned_flip(op->type), sums));
    else if (columns == COLUMNS)
        memcpy(dst, sums, COLUMNS * sizeof(int32_t));
    else
        memcpy(dst, sums, (size_t)columns * sizeof(int32_t));
}

static void multiply_bands(const AssayCall *call, AssayRange bands) {
    const GemmLowp *op = call->args;
    const Plan *plan = call->state;
    Band *band = (Band *)(plan->bands + (size_t)bands.thread * plan->band_bytes);
    for (int y = bands.first * ROWS; y < bands.end * ROWS; y += ROWS) {
        pack_band(op, plan, y, band);
        for (int i = 0; i < plan->strip_count; i++) {
            vs32 tile[ROWS][COLUMNS / 4];
            multiply(band, (const Strip *)(plan->strips + (size_t)i * plan->strip_bytes),
                     plan->steps, tile);
            for (int row = 0; row < assay_min(op->m - y, ROWS); row++)
                store_row(op, (AssayPoint){i * COLUMNS, y + row}, tile[row]);
        }
    }
}

static void prepare(AssayCall *call) {
    const GemmLowp *op = call->args;
    const uint8_t flip = signed_flip(op->type);
    const int steps = assay_ceil_div(op->k, STEP);
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){.steps = steps,
                   .strip_count = assay_ceil_div(op->n, COLUMNS),
                   .flip = flip,
                   .offset_a = (uint32_t)(op->offset_a - flip_shift(op->type, flip)),
                   .offset_b = (uint32_t)(op->offset_b - flip_shift(op->type, flip)),
                   .strip_bytes = sizeof(Strip) + (size_t)steps * COLUMNS * STEP,
                   .band_bytes = sizeof(Band) + (size_t)steps * ROWS * STEP};
    const size_t bytes = (size_t)plan->strip_count * plan->strip_bytes;
    plan->strips = op->constant_b ? assay_keep(call, bytes) : assay_scratch(call, bytes);
    plan->bands = assay_scratch(call, (size_t)call->threads * plan->band_bytes);
    if (op->constant_b)
        assay_parallel(call, plan->strip_count, pack_strips);
}

static void run(const AssayCall *call) {
    const GemmLowp *op = call->args;
    if (!op->constant_b)
        assay_parallel(call, ((const Plan *)call->state)->strip_count, pack_strips);
    assay_parallel(call, assay_ceil_div(op->m, ROWS), multiply_bands);
}

ASSAY_KERNELS({"GEMMLowp", "NEON", "i8mm", prepare, run, .features = "i8mm",
               .tile = {COLUMNS, ROWS, STEP}})
