// Pooling in NCHW. The rows of each window are pooled into a line of F32, whose ends hold the
// padding, and the window then slides along the line. A band of lines is filled before any is read,
// so that loads do not wait on stores.
#include "kernels/common/joined_rows.h"
#include "kernels/simd/layers/pool.h"

enum { BAND_FLOATS = 3072 };

typedef struct {
    const char *first;
    ptrdiff_t stride;
    int flip;
    float zero;
} Rows;

SPECIALISED vf32 pool_down(PoolKind kind, Rows rows, int taps, ptrdiff_t x, int count) {
    vf32 total = pool_term(kind.pool, levels_load(kind.type, rows.flip, rows.first, x, count));
    for (int tap = 1; tap < taps; tap++) {
        const vf32 pixels =
            levels_load(kind.type, rows.flip, rows.first, x + tap * rows.stride, count);
        total = pool_merge(kind.pool, total, pool_term(kind.pool, pixels));
    }
    if (kind.type == ASSAY_U8 && kind.pool == POOL_AVG)
        total -= rows.zero * (float)taps;
    return total;
}

// The last vector overlaps the one before, so that it ends on the last column.
SPECIALISED void fill_line(PoolKind kind, Rows rows, int taps, float *line, int width) {
    if (width < F32_LANES) {
        f32_store_part(line, width, pool_down(kind, rows, taps, 0, width));
        return;
    }
    const ptrdiff_t last = width - F32_LANES;
    for (ptrdiff_t x = 0; x < last; x += F32_LANES)
        f32_store(line + x, pool_down(kind, rows, taps, x, F32_LANES));
    f32_store(line + last, pool_down(kind, rows, taps, last, F32_LANES));
}

SPECIALISED void fill_band(PoolKind kind, const PoolingLayer *op, const PoolPlan *plan, float *line,
                           AssayPoint at, int count) {
    assert(count <= plan->band && op->window.pad.left + op->shape.width <= plan->line_size);
    const char *plane = number_address(kind.type, &op->src, (AssayPoint){0, 0, at.z, at.n});
    const int width = op->shape.width;
    const Interval *windows = plan->rows.pixels + at.y;
    const int line_size = plan->line_size;
    Rows rows = {NULL, op->src.stride, unsigned_flip(op->type), (float)zero_level(&op->src)};
    line += op->window.pad.left;
    for (int i = 0; i < count; i++, line += line_size) {
        const int taps = interval_size(windows[i]);
        rows.first = plane + windows[i].first * rows.stride * number_size(kind.type);
        if (taps == 3)
            fill_line(kind, rows, 3, line, width);
        else if (taps == 2)
            fill_line(kind, rows, 2, line, width);
        else
            fill_line(kind, rows, taps, line, width);
    }
}

// The totals of the windows that start at F32_LANES consecutive columns.
SPECIALISED vf32 pool_across(Pool pool, const float *line, int taps) {
    vf32 total = f32_load(line);
    for (int tap = 1; tap < taps; tap++)
        total = pool_merge(pool, total, f32_load(line + tap));
    return total;
}

typedef struct {
    char *dst;
    const float *line, *column_factors;
    float row_factor, zero;
    int width, flip;
} OutputRow;

SPECIALISED void write_vector(PoolKind kind, OutputRow row, int taps, int stride, ptrdiff_t x,
                              int count) {
    const float *line = row.line + x * stride;
    vf32 total = pool_across(kind.pool, line, taps);
    if (stride == 2)
        total = f32_even_lanes(total, pool_across(kind.pool, line + F32_LANES, taps));
    const vf32 factor = f32_load(row.column_factors + x) * row.row_factor;
    levels_store(kind.type, row.flip, row.dst, x, count,
                 pool_result(kind, total, factor, row.zero));
}

// For a stride of 1 or 2.
SPECIALISED void write_row(PoolKind kind, OutputRow row, int taps, int stride) {
    const ptrdiff_t last = assay_max(row.width - F32_LANES, 0);
    for (ptrdiff_t x = 0; x < last; x += F32_LANES)
        write_vector(kind, row, taps, stride, x, F32_LANES);
    write_vector(kind, row, taps, stride, last, row.width);
}

// For strides above 2: pools at every column, and then keeps every `stride`th total.
SPECIALISED void pick_windows(Pool pool, float *totals, OutputRow row, int taps, int stride) {
    for (ptrdiff_t x = 0; x <= (ptrdiff_t)(row.width - 1) * stride; x += F32_LANES)
        f32_store(totals + x, pool_across(pool, row.line + x, taps));
    for (ptrdiff_t x = 1; x < row.width; x++)
        totals[x] = totals[x * stride];
}

SPECIALISED void write_band(PoolKind kind, const PoolingLayer *op, const PoolPlan *plan,
                            float *lines, AssayPoint at, int count, int taps, int stride) {
    const ptrdiff_t line_size = plan->line_size;
    const ptrdiff_t row_bytes = op->dst.stride * number_size(kind.type);
    const float *row_factors = plan->rows.factors + at.y;
    float *spare = lines + plan->band * line_size;
    OutputRow row = {.dst = number_address(kind.type, &op->dst, at),
                     .column_factors = plan->columns.factors,
                     .zero = (float)zero_level(&op->dst),
                     .width = op->dst.shape.width,
                     .flip = unsigned_flip(op->type)};
    for (int i = 0; i < count; i++, row.dst += row_bytes) {
        row.line = lines + i * line_size;
        row.row_factor = row_factors[i];
        if (stride <= 2) {
            write_row(kind, row, taps, stride);
        } else {
            pick_windows(kind.pool, spare, row, taps, stride);
            row.line = spare;
            write_row(kind, row, 1, 1);
        }
    }
}

// A shape with one row for each band, so that its rows number the work items.
static AssayShape band_shape(const PoolingLayer *op, const PoolPlan *plan) {
    return (AssayShape){1, assay_ceil_div(op->dst.shape.height, plan->band), op->shape.channels,
                        op->shape.batches};
}

SPECIALISED void pool_bands(PoolKind kind, const AssayCall *call, AssayRange range) {
    const PoolingLayer *op = call->args;
    const PoolPlan *plan = call->state;
    const int taps = op->window.kernel.width;
    const int stride = op->window.stride.width;
    const AssayShape bands = band_shape(op, plan);
    float *lines = plan->lines + (ptrdiff_t)range.thread * (plan->band + 1) * plan->line_size;
    AssayPoint band = assay_row_start(bands, range.first);
    for (int item = range.first; item < range.end; item++) {
        const AssayPoint at = {0, band.y * plan->band, band.z, band.n};
        const int count = assay_min(op->dst.shape.height - at.y, plan->band);
        fill_band(kind, op, plan, lines, at, count);
        // The loops over the commonest windows are unrolled.
        if (taps == 3 && stride == 1)
            write_band(kind, op, plan, lines, at, count, 3, 1);
        else if (taps == 3 && stride == 2)
            write_band(kind, op, plan, lines, at, count, 3, 2);
        else if (taps == 2 && stride == 2)
            write_band(kind, op, plan, lines, at, count, 2, 2);
        else
            write_band(kind, op, plan, lines, at, count, taps, stride);
        band = next_stretch(bands, 1, band);
    }
}

static void band_task(const AssayCall *call, AssayRange range) {
    run_for_kind(pool_bands, call, range);
}

// Pools `length` contiguous pixels into one total for each lane.
SPECIALISED vf32 pool_run(PoolKind kind, int flip, const char *src, int length) {
    const vf32 nothing = f32_splat(pool_identity(kind.pool));
    const int left = length % F32_LANES;
    const ptrdiff_t whole = length - left;
    const vs32 is_there = f32_lane_numbers() < (float)left;
    const vf32 tail = pool_term(kind.pool, levels_load(kind.type, flip, src, whole, left));
    vf32 total = (vf32)(((vs32)tail & is_there) | ((vs32)nothing & ~is_there));
    ptrdiff_t x = 0;
    for (; x + POOL_TILE <= whole; x += POOL_TILE) {
        vf32 terms[QUARTERS];
        for (int i = 0; i < QUARTERS; i++)
            terms[i] = pool_term(kind.pool,
                                 levels_load(kind.type, flip, src, x + i * F32_LANES, F32_LANES));
        total = pool_merge(kind.pool, total,
                           pool_merge(kind.pool, pool_merge(kind.pool, terms[0], terms[1]),
                                      pool_merge(kind.pool, terms[2], terms[3])));
    }
    for (; x < whole; x += F32_LANES)
        total = pool_merge(kind.pool, total,
                           pool_term(kind.pool, levels_load(kind.type, flip, src, x, F32_LANES)));
    return total;
}

SPECIALISED void pool_whole_planes(PoolKind kind, const AssayCall *call, AssayRange range) {
    const PoolingLayer *op = call->args;
    const AssayTensor dst = op->dst;
    AssayTensor src = op->src;
    join_rows(&src, 1, 2);
    const int flip = unsigned_flip(op->type);
    const vf32 factor = f32_splat(1 / (float)(op->shape.width * op->shape.height));
    AssayPoint at = assay_row_start(dst.shape, range.first);
    for (int plane = range.first; plane < range.end; plane++) {
        const char *row = number_address(kind.type, &src, at);
        vf32 lanes = f32_splat(pool_identity(kind.pool));
        for (int y = 0; y < src.shape.height; y++, row += src.stride * number_size(kind.type))
            lanes = pool_merge(kind.pool, lanes, pool_run(kind, flip, row, src.shape.width));
        const float total = kind.pool == POOL_MAX ? f32_max_lanes(lanes) : f32_sum_lanes(lanes);
        levels_store(kind.type, flip, number_address(kind.type, &dst, at), 0, 1,
                     pool_result(kind, f32_splat(total), factor, 0));
        at = next_stretch(dst.shape, 1, at);
    }
}

static void plane_task(const AssayCall *call, AssayRange range) {
    run_for_kind(pool_whole_planes, call, range);
}

void PER_ISA(prepare_pool_planes)(AssayCall *call, PoolPlan *plan) {
    const PoolingLayer *op = call->args;
    if (op->is_global)
        return;
    const int reach = op->window.pad.left + op->shape.width + op->window.kernel.width;
    plan->line_size = assay_round_up(reach, F32_LANES) + 2 * F32_LANES;
    plan->band = assay_clamp(BAND_FLOATS / plan->line_size, 1, op->dst.shape.height);
    const size_t floats =
        (size_t)call->threads * (size_t)(plan->band + 1) * (size_t)plan->line_size;
    plan->lines = assay_keep(call, floats * sizeof *plan->lines);
    for (size_t i = 0; i < floats; i++)
        plan->lines[i] = pool_identity(op->pool);
}

void PER_ISA(pool_planes)(const AssayCall *call) {
    const PoolingLayer *op = call->args;
    if (op->is_global)
        assay_parallel(call, assay_planes(op->shape), plane_task);
    else
        assay_parallel(call, assay_rows(band_shape(op, call->state)), band_task);
}
