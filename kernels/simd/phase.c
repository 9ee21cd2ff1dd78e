#include "reference/phase.h"

#include "kernels/simd/angles.h"
#include "kernels/simd/pixels.h"

typedef struct {
    PhaseAngles angles;
    uint8_t *dst;
    const int16_t *dx, *dy;
} Row;

// Adding 1.5 * 2^23 rounds the angle and leaves it in the lane's low byte.
SPECIALISED vs32 angle_bits(PhaseAngles angles, vs32 dx, vs32 dy) {
    const vf32 turns = gradient_turns(ANGLE_ROUGH, angles, __builtin_convertvector(dx, vf32),
                                      __builtin_convertvector(dy, vf32));
    return (vs32)f32_fma(turns, f32_splat(angles == PHASE_SIGNED ? 256 : 360),
                         f32_splat(0x1.8p23F));
}

// Scale does not change an angle, so each gradient is left in the high half of its lane.
SPECIALISED vs16 measure_half(const Row *row, ptrdiff_t x, int count) {
    const vu32 dx = (vu32)bytes_load(row->dx + x, 2 * count);
    const vu32 dy = (vu32)bytes_load(row->dy + x, 2 * count);
    const vs32 even = angle_bits(row->angles, (vs32)(dx << 16), (vs32)(dy << 16));
    const vs32 odd = angle_bits(row->angles, (vs32)(dx & 0xFFFF0000), (vs32)(dy & 0xFFFF0000));
    return (vs16)(((vu32)even & 0xFF) | ((vu32)odd << 16 & 0xFF0000));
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
