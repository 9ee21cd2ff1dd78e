// Each output row takes two passes. The vertical pass combines input rows into a line, which has
// room for the border and for whole vectors. The horizontal pass gathers each column's taps from
// that line through a table.
#include "reference/scale.h"

#include "kernels/simd/image/scale_fixed.h"
#include "kernels/simd/numbers.h"

// BILINEAR and AREA in F32, for the cases that scale_fixed.h does not cover.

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
            means = f32_from_s32(s32_truncate(means));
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

// These three dispatch to a loop that is specialised for the type, the gather and the method.

SPECIALISED void row_by_method(AssayType type, PickReach reach, const Row *row) {
    const ScaleInterpolation method = scale_method(row->op);
    if (method == SCALE_NEAREST)
        nearest_row(type, reach, row);
    else if (method == SCALE_BILINEAR && type == ASSAY_U8)
        bilinear_bytes_row(reach, row);
    else if (method == SCALE_BILINEAR)
        bilinear_row(type, reach, row);
    else if (type == ASSAY_U8 && has_short_line(row->op))
        area_bytes_row(reach, row);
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
    assay_parallel(call, assay_rows(op->dst.shape), halves_bytes(op) ? halve_rows : task);
}

ASSAY_KERNELS({"Scale", BACKEND, "default", .prepare = scale_prepare, .run = run,
               .tile = {U8_LANES, U8_LANES}})
