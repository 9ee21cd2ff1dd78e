#include "reference/magnitude.h"

#include "kernels/simd/pixels.h"

typedef struct {
    MagnitudeNorm norm;
    int16_t *dst;
    const int16_t *dx, *dy;
} Row;

SPECIALISED void measure(void *context, ptrdiff_t x, int count) {
    const Row *row = context;
    const vs16 dx = (vs16)bytes_load(row->dx + x, 2 * count);
    const vs16 dy = (vs16)bytes_load(row->dy + x, 2 * count);
    const vs16 lengths = row->norm == MAGNITUDE_L1
                             ? s16_add_magnitudes(dx, dy)
                             : s16_from_s32(s32_hypot(dx, dy, 0), s32_hypot(dx, dy, 1));
    bytes_store(row->dst + x, 2 * count, (vu8)lengths);
}

static void measure_rows(const AssayCall *call, AssayRange rows) {
    const Magnitude *op = call->args;
    for (int y = rows.first; y < rows.end; y++) {
        Row row = {op->norm, assay_row(&op->dst, y), assay_row(&op->dx, y), assay_row(&op->dy, y)};
        in_steps(op->shape.width, S16_LANES, measure, &row);
    }
}

static void run(const AssayCall *call) {
    const Magnitude *op = call->args;
    assay_parallel(call, assay_rows(op->shape), measure_rows);
}

ASSAY_KERNELS({"Magnitude", BACKEND, "default", .run = run, .tile = {S16_LANES}})
