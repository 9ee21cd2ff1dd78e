// Each thread takes a strip of columns, and itself sums the pixels to the left of that strip. That
// costs far less than writing the output, and no thread has to wait for another.
#include "reference/integral_image.h"

#include "kernels/simd/pixels.h"

enum { STRIP_UNIT = 64 }; // columns; a whole number of vectors and of cache lines

typedef struct {
    uint32_t *dst;
    const uint32_t *above; // NULL in a plane's first row
    const uint8_t *src;
    vu32 carry; // the sum of the row so far, in every lane
} Row;

static uint32_t sum_units(const uint8_t *pixels, int count) {
    assert(count % U8_LANES == 0);
    vu32 sums = {0};
    for (ptrdiff_t x = 0; x < count; x += U8_LANES)
        sums += u32_fold_bytes(u8_load(pixels + x));
    return u32_total(sums);
}

SPECIALISED void integrate(void *context, ptrdiff_t x, int count) {
    Row *row = context;
    const vs16 sums = s16_running_sum(s16_load_first_bytes(row->src + x, count));
    vu32 first = u32_widen(sums, 0) + row->carry;
    vu32 second = u32_widen(sums, 1) + row->carry;
    row->carry += u32_splat_last(u32_widen(sums, 1));
    if (row->above)
        first += (vu32)bytes_load(row->above + x, 4 * count);
    if (row->above && count > S32_LANES)
        second += (vu32)bytes_load(row->above + x + S32_LANES, 4 * (count - S32_LANES));
    u32_store_parts(row->dst + x, count, first, second);
}

static void integrate_strip(const AssayCall *call, AssayRange units) {
    const IntegralImage *op = call->args;
    const int left = units.first * STRIP_UNIT;
    const int width = assay_min(units.end * STRIP_UNIT, op->shape.width) - left;
    for (int y = 0; y < assay_rows(op->shape); y++) {
        const uint8_t *src = assay_row(&op->src, y);
        uint32_t *dst = (uint32_t *)assay_row(&op->dst, y) + left;
        Row row = {dst, y % op->shape.height ? dst - op->dst.stride : NULL, src + left,
                   (vu32){0} + sum_units(src, left)};
        in_steps(width, S16_LANES, integrate, &row);
    }
}

static void run(const AssayCall *call) {
    const IntegralImage *op = call->args;
    assay_parallel(call, assay_ceil_div(op->shape.width, STRIP_UNIT), integrate_strip);
}

ASSAY_KERNELS({"IntegralImage", BACKEND, "default", .run = run, .tile = {S16_LANES, 1},
               .block = {STRIP_UNIT}})
