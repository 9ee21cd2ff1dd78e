// Only the division is done in F32. The rest takes 16-bit lanes, in which a turn is 2^16.
#include "reference/phase.h"

#include "kernels/simd/pixels.h"

typedef struct {
    PhaseAngles angles;
    uint8_t *dst;
    const int16_t *dx, *dy;
} Row;

enum { QUARTER_TURN = 1 << 14 };

// (down - across) / (down + across), with 15 fraction bits. Adding 1.5 * 2^23 leaves that integer
// in the low half of each lane. A tiny amount added to the divisor gives (0, 0) the angle 0.
static inline vu32 wide_slope(vu32 across, vu32 down) {
    const vf32 part = f32_from_s32((vs32)down);
    const vf32 whole = f32_from_s32((vs32)(across + down)) + 0x1p-30F;
    return (vu32)f32_fma(part / whole, f32_splat(2 * INT16_MAX), f32_splat(0x1.8p23F - INT16_MAX));
}

// The tangent of the angle from the diagonal, in the first quadrant, with 15 bits after the point.
static inline vs16 slope(vs16 dx, vs16 dy) {
    const vu32 across = (vu32)s16_max(dx, (vs16)(0 - (vu16)dx));
    const vu32 down = (vu32)s16_max(dy, (vs16)(0 - (vu16)dy));
    const vu32 even = wide_slope(across & 0xFFFF, down & 0xFFFF);
    return (vs16)((even & 0xFFFF) | wide_slope(across >> 16, down >> 16) << 16);
}

// The best odd polynomial of degree 5 that is exact at 1. It is within 0.05 degrees.
static inline vs16 arctangent(vs16 t) {
    const vs16 square = s16_mul_fraction(t, t);
    const vs16 sum = s16_mul_fraction(s16_splat(793), square) - 2977;
    return s16_mul_fraction(s16_mul_fraction(sum, square) + 10376, t);
}

SPECIALISED vs16 measure_half(const Row *row, ptrdiff_t x, int count) {
    const vs16 dx = (vs16)bytes_load(row->dx + x, 2 * count);
    const vs16 dy = (vs16)bytes_load(row->dy + x, 2 * count);
    // Flipping the bits mirrors the angle, to within 1 in 2^16.
    const vs16 to_y_axis = (QUARTER_TURN / 2 - arctangent(slope(dx, dy))) ^ (dx ^ dy) >> 15;
    if (row->angles == PHASE_UNSIGNED)
        return 90 - s16_mul_fraction(to_y_axis, s16_splat(180));
    return (vs16)(((QUARTER_TURN + 128 - (vu16)to_y_axis) ^ ((vu16)dy & 0x8000)) >> 8);
}

SPECIALISED void measure(void *context, ptrdiff_t x, int count) {
    const Row *row = context;
    const vs16 first = measure_half(row, x, count);
    const vs16 second =
        count > S16_LANES ? measure_half(row, x + S16_LANES, count - S16_LANES) : first;
    bytes_store(row->dst + x, count, restore_order(2, u8_from_s16(first, second)));
}

SPECIALISED void measure_row(PhaseAngles angles, const Phase *op, int y) {
    Row row = {angles, assay_row(&op->dst, y), assay_row(&op->dx, y), assay_row(&op->dy, y)};
    in_steps(op->shape.width, U8_LANES, measure, &row);
}

static void measure_rows(const AssayCall *call, AssayRange rows) {
    const Phase *op = call->args;
    for (int y = rows.first; y < rows.end; y++) {
        if (op->angles == PHASE_SIGNED)
            measure_row(PHASE_SIGNED, op, y);
        else
            measure_row(PHASE_UNSIGNED, op, y);
    }
}

static void run(const AssayCall *call) {
    const Phase *op = call->args;
    assay_parallel(call, assay_rows(op->shape), measure_rows);
}

ASSAY_KERNELS({"Phase", BACKEND, "default", .run = run, .tile = {U8_LANES}})
