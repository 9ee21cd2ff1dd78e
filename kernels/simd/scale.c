// Each output row takes two passes. The first combines input rows into a line, which has room for
// the border and for whole vectors. The second picks each column's taps from that line, by table.
#include "reference/scale.h"

#include "kernels/simd/numbers.h"
#include "kernels/simd/scale_plan.h"

// One output row's work.
typedef struct {
    const Scale *op;
    const Plan *plan;
    const char *plane; // of the input
    Taps taps;
    void *line;
    char *dst;
} Row;

static inline const void *input_row(const Row *row, int tap) {
    const Scale *op = row->op;
    const int y = row->taps.first + tap;
    const int nearest = assay_clamp(y, 0, op->shape.height - 1);
    if (y != nearest && op->border.mode == BORDER_CONSTANT)
        return row->plan->border_row;
    return row->plane + nearest * op->src.stride * assay_types[op->type].size;
}

// Puts a pixel of `size` bytes at each end of the line: `constant`, or a copy of its neighbour.
SPECIALISED void add_border(const Row *row, const void *constant, size_t size) {
    const bool is_constant = row->op->border.mode == BORDER_CONSTANT;
    char *start = row->line;
    char *end = start + (size_t)row->op->shape.width * size;
    memcpy(start - size, is_constant ? constant : start, size);
    memcpy(end, is_constant ? constant : end - size, size);
}

// Fixed point: NEAREST, which only moves bits, and BILINEAR for U8.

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

// What the lanes of a picked vector become.
typedef enum { KEEP_BYTE, KEEP_HALF, KEEP_ALL, BLEND_PAIR } Finish;

SPECIALISED vs32 finished(Finish finish, PickReach reach, const Plan *plan, const void *line,
                          ptrdiff_t vector) {
    enum { BITS = LINE_BITS + WEIGHT_BITS };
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
    const Plan plan = *row->plan;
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

// The line is within 1/128 of the real value, and the weights across add as much again.
SPECIALISED void bilinear_bytes_row(PickReach reach, const Row *row) {
    const int16_t border = (int16_t)(row->op->border.value << LINE_BITS);
    line_from_bytes(true, row);
    add_border(row, &border, sizeof border);
    write_packed(BLEND_PAIR, reach, row);
}

// F32: BILINEAR for the other types, and AREA.

static inline vf32 blend(vf32 a, vf32 b, vf32 fraction) {
    return f32_fma(b - a, fraction, a);
}

SPECIALISED void blend_rows(AssayType type, const Row *row) {
    const int width = row->op->shape.width;
    const void *above = input_row(row, 0);
    const void *below = input_row(row, 1);
    const vf32 fraction = f32_splat(row->taps.fraction);
    float *line = row->line;
    int x = 0;
    for (; x + F32_LANES <= width; x += F32_LANES)
        f32_store(line + x, blend(numbers_load(type, above, x, F32_LANES),
                                  numbers_load(type, below, x, F32_LANES), fraction));
    if (x < width)
        f32_store(line + x, blend(numbers_load(type, above, x, width - x),
                                  numbers_load(type, below, x, width - x), fraction));
}

SPECIALISED void bilinear_row(AssayType type, PickReach reach, const Row *row) {
    const float border = (float)row->op->border.value;
    blend_rows(type, row);
    add_border(row, &border, sizeof border);
    const Plan plan = *row->plan;
    const int width = row->op->out_shape.width;
    const float *line = row->line;
    void *dst = row->dst;
    for (int x = 0, i = 0; x < width; x += F32_LANES, i++) {
        const vf32 left = (vf32)pick(reach, plan.picks, line, i);
        const vf32 right = (vf32)pick(reach, plan.picks, line + 1, i);
        numbers_store(type, dst, x, width - x, blend(left, right, f32_load(plan.factors + x)));
    }
}

SPECIALISED void sum_rows(AssayType type, const Row *row) {
    const int width = row->op->shape.width;
    float *line = row->line;
    memset(line, 0, (size_t)assay_round_up(width, F32_LANES) * sizeof *line);
    for (int tap = 0; tap < row->taps.count; tap++) {
        const void *src = input_row(row, tap);
        int x = 0;
#pragma GCC unroll 4
        for (; x + F32_LANES <= width; x += F32_LANES)
            f32_store(line + x, f32_load(line + x) + numbers_load(type, src, x, F32_LANES));
        if (x < width)
            f32_store(line + x, f32_load(line + x) + numbers_load(type, src, x, width - x));
    }
}

SPECIALISED void area_row(AssayType type, PickReach reach, const Row *row) {
    const float height = (float)row->taps.count;
    const float border = (float)row->op->border.value * height;
    sum_rows(type, row);
    add_border(row, &border, sizeof border);
    const Plan plan = *row->plan;
    const int width = row->op->out_shape.width;
    const float *line = row->line;
    void *dst = row->dst;
    for (int x = 0, i = 0; x < width; x += F32_LANES, i++) {
        const vf32 counts = f32_load(plan.factors + x);
        vf32 sums = f32_splat(0);
        for (int tap = 0; tap < plan.most_taps; tap++)
            sums += (vf32)(pick(reach, plan.picks, line + tap, i) & (counts > (float)tap));
        vf32 means = sums / (counts * height);
        if (type == ASSAY_U8 || type == ASSAY_S16)
            means = __builtin_convertvector(__builtin_convertvector(means, vs32), vf32);
        numbers_store(type, dst, x, width - x, means);
    }
}

// While sums stay below 2^24 they are exact in F32, and no quotient rounds up to a whole number.
static inline bool needs_long_sums(const Scale *op) {
    const AssayTypeInfo *info = &assay_types[op->type];
    return !info->is_float && (double)scale_largest_window(op) * (info->highest + 2) >= 0x1p24;
}

// AREA for integers in large windows. These loops are long and simple, and the compiler vectorises
// them.
static void long_area_row(const Row *row) {
    const Scale *op = row->op;
    const int width = op->shape.width;
    const bool is_u8 = op->type == ASSAY_U8;
    int32_t *line = memset(row->line, 0, (size_t)width * sizeof *line);
    for (int tap = 0; tap < row->taps.count; tap++) {
        const void *src = input_row(row, tap);
        for (int x = 0; x < width; x++)
            line[x] += is_u8 ? ((const uint8_t *)src)[x] : ((const int16_t *)src)[x];
    }
    const int32_t border = op->border.value * row->taps.count;
    add_border(row, &border, sizeof border);
    for (int x = 0; x < op->out_shape.width; x++) {
        const Taps taps = row->plan->columns[x];
        int64_t sum = 0;
        for (int tap = 0; tap < taps.count; tap++)
            sum += line[taps.first + tap];
        const int64_t mean = sum / ((int64_t)taps.count * row->taps.count);
        assay_store(op->type, row->dst, x, (double)mean);
    }
}

// The choice of code.

SPECIALISED void row_by_method(AssayType type, PickReach reach, const Row *row) {
    const ScaleInterpolation method = scale_method(row->op);
    if (method == SCALE_NEAREST)
        nearest_row(type, reach, row);
    else if (method == SCALE_BILINEAR && type == ASSAY_U8)
        bilinear_bytes_row(reach, row);
    else if (method == SCALE_BILINEAR)
        bilinear_row(type, reach, row);
    else if (needs_long_sums(row->op))
        long_area_row(row);
    else
        area_row(type, reach, row);
}

SPECIALISED void row_by_reach(AssayType type, const Row *row) {
    if (row->plan->picks.reach == PICK_NEAR)
        row_by_method(type, PICK_NEAR, row);
    else if (row->plan->picks.reach == PICK_FAR)
        row_by_method(type, PICK_FAR, row);
    else
        row_by_method(type, PICK_SCATTERED, row);
}

static void row_by_type(const Row *row) {
    if (row->op->type == ASSAY_U8)
        row_by_reach(ASSAY_U8, row);
    else if (row->op->type == ASSAY_S16)
        row_by_reach(ASSAY_S16, row);
    else if (row->op->type == ASSAY_F16)
        row_by_reach(ASSAY_F16, row);
    else
        row_by_reach(ASSAY_F32, row);
}

static void task(const AssayCall *call, AssayRange range) {
    const Scale *op = call->args;
    const Plan *plan = call->state;
    char *line = plan->lines + range.thread * plan->line_pitch + LINE_MARGIN;
    Row previous = {0};
    for (int i = range.first; i < range.end; i++) {
        const AssayPoint at = assay_row_start(op->dst.shape, i);
        const char *plane = assay_address(&op->src, (AssayPoint){0, 0, at.z, at.n});
        const Row row = {op, plan, plane, plan->rows[at.y], line, assay_address(&op->dst, at)};
        const bool repeats = scale_method(op) == SCALE_NEAREST && i > range.first && at.y > 0 &&
                             row.taps.first == previous.taps.first;
        if (repeats)
            memcpy(row.dst, previous.dst, assay_row_bytes(&op->dst));
        else
            row_by_type(&row);
        previous = row;
    }
}

static void run(const AssayCall *call) {
    const Scale *op = call->args;
    assay_parallel(call, assay_rows(op->dst.shape), task);
}

ASSAY_KERNELS({"Scale", BACKEND, "default", .prepare = scale_prepare, .run = run,
               .tile = {U8_LANES, U8_LANES}})
