// The cases of Scale that need no F32 line: NEAREST for every type, and the other methods for U8.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_SCALE_FIXED_H
#define ASSAY_KERNELS_SIMD_IMAGE_SCALE_FIXED_H

#include "kernels/simd/image/scale_plan.h"
#include "kernels/simd/interleave.h"
#include "kernels/simd/pixels.h"

SPECIALISED void blend_vector(bool blends, int16_t *line, const uint8_t *above,
                              const uint8_t *below, vs16 fraction) {
    for (int i = 0; i < U8_LANES; i += S16_LANES) {
        const vs16 start = s16_load_bytes(above + i);
        const vs16 rise = (s16_load_bytes(below + i) - start) * (1 << LINE_BITS);
        s16_store(line + i,
                  blends ? (start << LINE_BITS) + s16_mul_fraction(rise, fraction) : start);
    }
}

// Widens a row of bytes into the line, or blends two.
SPECIALISED void line_from_bytes(bool blends, const Row *row) {
    const int width = row->op->shape.width;
    const uint8_t *above = input_row(row, 0);
    const uint8_t *below = input_row(row, blends);
    const vs16 fraction =
        s16_splat((int16_t)assay_min((int)(row->taps.fraction * 0x1p15F + 0.5F), INT16_MAX));
    int16_t *line = row->line;
    if (width < U8_LANES) {
        uint8_t whole[2][U8_LANES] = {0};
        blend_vector(blends, line, memcpy(whole[0], above, (size_t)width),
                     memcpy(whole[1], below, (size_t)width), fraction);
        return;
    }
    const ptrdiff_t last = width - U8_LANES;
    for (ptrdiff_t x = 0; x < last; x += U8_LANES)
        blend_vector(blends, line + x, above + x, below + x, fraction);
    blend_vector(blends, line + last, above + last, below + last, fraction);
}

// Computes floor(sum / count) for each AREA window, taking its columns in pairs. With 1/2 added,
// the sum lies so far from any multiple of the count that multiplying by the rounded reciprocal
// gives the exact quotient.
SPECIALISED vs32 averaged(PickReach reach, const Plan *plan, const int16_t *line,
                          ptrdiff_t vector) {
    const vs16 counts = (vs16)s32_load(plan->weight_pairs + vector * S32_LANES);
    vs32 negated = {0};
    for (int tap = 0; tap < plan->most_taps; tap += 2)
        negated += s32_dot_pairs((vs16)pick(reach, plan->picks, line + tap, vector),
                                 counts > (int16_t)tap);
    const vf32 share = f32_load(plan->reciprocals + vector * F32_LANES) * plan->row_share;
    return s32_truncate((0.5F - f32_from_s32(negated)) * share);
}

// What the lanes of a picked vector become.
typedef enum { KEEP_BYTE, KEEP_HALF, KEEP_ALL, BLEND_PAIR, AVERAGE } Finish;

SPECIALISED vs32 finished(Finish finish, PickReach reach, const Plan *plan, const void *line,
                          ptrdiff_t vector) {
    enum { BITS = LINE_BITS + WEIGHT_BITS };
    if (finish == AVERAGE)
        return averaged(reach, plan, line, vector);
    const vs32 lanes = pick(reach, plan->picks, line, vector);
    if (finish == BLEND_PAIR) {
        const vs32 weights = s32_load(plan->weight_pairs + vector * S32_LANES);
        return (s32_dot_pairs((vs16)lanes, (vs16)weights) + (1 << (BITS - 1))) >> BITS;
    }
    if (finish == KEEP_HALF) // sign-extended, so that narrowing does not saturate
        return ((lanes & 0xFFFF) ^ 0x8000) - 0x8000;
    return finish == KEEP_BYTE ? lanes & 0xFF : lanes;
}

SPECIALISED vs16 finished_pair(Finish finish, PickReach reach, const Plan *plan, const void *line,
                               ptrdiff_t pair) {
    return s16_from_s32(finished(finish, reach, plan, line, 2 * pair),
                        finished(finish, reach, plan, line, 2 * pair + 1));
}

// Vector number i of the output row, from one, two or four picked vectors.
SPECIALISED vu8 packed(Finish finish, PickReach reach, const Plan *plan, const void *line,
                       ptrdiff_t i) {
    if (finish == KEEP_ALL)
        return (vu8)finished(finish, reach, plan, line, i);
    if (finish == KEEP_HALF)
        return restore_order(2, (vu8)finished_pair(finish, reach, plan, line, i));
    return restore_order(4, u8_from_s16(finished_pair(finish, reach, plan, line, 2 * i),
                                        finished_pair(finish, reach, plan, line, 2 * i + 1)));
}

SPECIALISED void write_packed(Finish finish, PickReach reach, const Row *row) {
    Plan plan = *row->plan;
    plan.row_share = 1 / (float)row->taps.count;
    const void *line = row->line;
    const size_t bytes = assay_row_bytes(&row->op->dst);
    const ptrdiff_t vectors = (ptrdiff_t)(bytes / VECTOR_BYTES);
    uint8_t *to = (uint8_t *)row->dst;
    for (ptrdiff_t i = 0; i < vectors; i++, to += VECTOR_BYTES)
        u8_store(to, packed(finish, reach, &plan, line, i));
    if (bytes % VECTOR_BYTES) {
        const vu8 tail = packed(finish, reach, &plan, line, vectors);
        memcpy(to, &tail, bytes % VECTOR_BYTES);
    }
}

SPECIALISED void nearest_row(AssayType type, PickReach reach, const Row *row) {
    if (type == ASSAY_U8) {
        line_from_bytes(false, row);
        write_packed(KEEP_BYTE, reach, row);
        return;
    }
    memcpy(row->line, input_row(row, 0), assay_row_bytes(&row->op->src));
    write_packed(type == ASSAY_F32 ? KEEP_ALL : KEEP_HALF, reach, row);
}

// The vertical pass errs by at most 1/128, and the horizontal weights add as much again.
SPECIALISED void bilinear_bytes_row(PickReach reach, const Row *row) {
    const int16_t border = (int16_t)(row->op->border.value << LINE_BITS);
    line_from_bytes(true, row);
    add_border(row, &border, sizeof border);
    write_packed(BLEND_PAIR, reach, row);
}

enum { ROWS_AT_ONCE = 3 };

typedef struct {
    int16_t *line;
    int count;
    bool adds; // to what the line holds
    const uint8_t *rows[ROWS_AT_ONCE];
} RowSum;

SPECIALISED void sum_down(void *context, ptrdiff_t x, int count) {
    const RowSum *sum = context;
    vs16 total = s16_load_first_bytes(sum->rows[0] + x, count);
    for (int i = 1; i < sum->count; i++)
        total += s16_load_first_bytes(sum->rows[i] + x, count);
    s16_store(sum->line + x, sum->adds ? s16_load(sum->line + x) + total : total);
}

SPECIALISED void sum_into_line(const Row *row, int first, int count, bool adds) {
    RowSum sum = {row->line, count, adds};
    for (int i = 0; i < count; i++)
        sum.rows[i] = input_row(row, first + i);
    in_steps(row->op->shape.width, S16_LANES, sum_down, &sum);
}

// A window has at least two rows, and most often an odd number.
static inline void sum_lines(const Row *row) {
    assert(row->taps.count >= 2 && row->taps.count <= INT16_MAX / UINT8_MAX);
    const bool is_odd = row->taps.count % 2;
    if (is_odd)
        sum_into_line(row, 0, 3, false);
    else
        sum_into_line(row, 0, 2, false);
    for (int tap = 2 + is_odd; tap < row->taps.count; tap += 2)
        sum_into_line(row, tap, 2, true);
}

SPECIALISED void area_bytes_row(PickReach reach, const Row *row) {
    const int16_t border = (int16_t)(row->op->border.value * row->taps.count);
    sum_lines(row);
    add_border(row, &border, sizeof border);
    write_packed(AVERAGE, reach, row);
}

// Centred BILINEAR at half the size is the mean of 2x2 pixels, and needs neither line nor table.
static inline bool halves_bytes(const Scale *op) {
    return op->type == ASSAY_U8 && op->interpolation == SCALE_BILINEAR &&
           op->sampling == SCALE_CENTER && op->shape.width == 2 * (int64_t)op->out_shape.width &&
           op->shape.height == 2 * (int64_t)op->out_shape.height;
}

typedef struct {
    uint8_t *dst;
    const uint8_t *above, *below;
} Halving;

SPECIALISED void halve(void *context, ptrdiff_t x, int count) {
    const Halving *rows = context;
    vs16 means[2];
    for (int i = 0; i < 2; i++) {
        const int skipped = count > S16_LANES ? i * U8_LANES : 0;
        const vu8 above = bytes_load(rows->above + 2 * x + skipped, 2 * count - skipped);
        const vu8 below = bytes_load(rows->below + 2 * x + skipped, 2 * count - skipped);
        means[i] =
            s16_mul_fraction(s16_add_pairs(above) + s16_add_pairs(below), s16_splat(1 << 13));
    }
    bytes_store(rows->dst + x, count, restore_order(2, u8_from_s16(means[0], means[1])));
}

static inline void halve_rows(const AssayCall *call, AssayRange range) {
    const Scale *op = call->args;
    const int height = op->out_shape.height;
    for (int i = range.first; i < range.end;) {
        const uint8_t *src = assay_row(&op->src, 2 * i);
        Halving rows = {assay_row(&op->dst, i), src, src + op->src.stride};
        for (const int end = assay_min(range.end, (i / height + 1) * height); i < end; i++) {
            in_steps(op->out_shape.width, U8_LANES, halve, &rows);
            rows = (Halving){rows.dst + op->dst.stride, rows.above + 2 * op->src.stride,
                             rows.below + 2 * op->src.stride};
        }
    }
}

#endif
