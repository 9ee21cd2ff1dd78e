#include "reference/magnitude.h"

#include "kernels/simd/pixels.h"

typedef struct {
    MagnitudeNorm norm;
    int16_t *dst;
    const int16_t *dx, *dy;
} Row;

SPECIALISED vu8 lengths(const Row *row, ptrdiff_t x, int count) {
    const vs16 dx = (vs16)bytes_load(row->dx + x, 2 * count);
    const vs16 dy = (vs16)bytes_load(row->dy + x, 2 * count);
    return (vu8)(row->norm == MAGNITUDE_L1
                     ? s16_add_magnitudes(dx, dy)
                     : s16_from_s32(s32_hypot(dx, dy, 0), s32_hypot(dx, dy, 1)));
}

// Each step takes two vectors, so that an in-order core can work on one while the other waits.
SPECIALISED void measure(void *context, ptrdiff_t x, int count) {
    const Row *row = context;
    const vu8 first = lengths(row, x, count);
    const vu8 second = count > S16_LANES ? lengths(row, x + S16_LANES, count - S16_LANES) : first;
    bytes_store_two(row->dst + x, 2 * count, first, second);
}

SPECIALISED void measure_row(MagnitudeNorm norm, const Magnitude *op, int y) {
    Row row = {norm, assay_row(&op->dst, y), assay_row(&op->dx, y), assay_row(&op->dy, y)};
    in_steps(op->shape.width, U8_LANES, measure, &row);
}

static void measure_rows(const AssayCall *call, AssayRange rows) {
    const Magnitude *op = call->args;
    for (int y = rows.first; y < rows.end; y++) {
        if (op->norm == MAGNITUDE_L1)
            measure_row(MAGNITUDE_L1, op, y);
        else
            measure_row(MAGNITUDE_L2, op, y);
    }
}

static void run(const AssayCall *call) {
    const Magnitude *op = call->args;
    assay_parallel(call, assay_rows(op->shape), measure_rows);
}

ASSAY_KERNELS({"Magnitude", BACKEND, "default", .run = run, .tile = {U8_LANES}})
