// In NHWC, a vector's lanes are channels. pooling_planes.c has NCHW.
#include "kernels/simd/layers/pool.h"

// A work item is a stretch of channels, for a whole row of the output.
static AssayShape item_shape(const PoolingLayer *op) {
    AssayShape shape = op->dst.shape;
    shape.height = 1;
    return shape;
}

SPECIALISED vf32 pool_column(PoolKind kind, PixelBox box, int column, int part) {
    const char *top = box.corner + column * box.column_bytes;
    const vf32 two = merge_parts(kind, load_part(kind, top, box.flip, ONE_TILE, part),
                                 load_part(kind, top + box.row_bytes, box.flip, ONE_TILE, part));
    return merge_parts(kind, two,
                       load_part(kind, top + 2 * box.row_bytes, box.flip, ONE_TILE, part));
}

// Pools `count` overlapping 3x3 windows. Each column is pooled once, and stays in registers for the
// next window.
SPECIALISED void slide_tile(PoolKind kind, PixelBox box, char *dst, ptrdiff_t dst_bytes, int count,
                            int stride) {
    vf32 left[QUARTERS];
    vf32 middle[QUARTERS];
    for (int i = 0; i < count_parts(kind, ONE_TILE); i++) {
        left[i] = pool_column(kind, box, 0, i);
        middle[i] = pool_column(kind, box, 1, i);
    }
    for (; count > 0; count--, dst += dst_bytes, box.corner += stride * box.column_bytes) {
        vf32 totals[QUARTERS];
        for (int i = 0; i < count_parts(kind, ONE_TILE); i++) {
            if (stride == 2)
                middle[i] = pool_column(kind, box, 1, i);
            const vf32 right = pool_column(kind, box, 2, i);
            totals[i] = merge_parts(kind, merge_parts(kind, left[i], middle[i]), right);
            left[i] = stride == 2 ? right : middle[i];
            middle[i] = right;
        }
        store_totals(kind, box, dst, ONE_TILE, totals);
    }
}

SPECIALISED void slide(PoolKind kind, PixelBox first, int channels, char *dst, ptrdiff_t dst_bytes,
                       int count, int stride) {
    assert(first.columns == 3 && first.rows == 3 && stride <= 2 && channels >= POOL_TILE);
    for (int done = 0; done < channels; done += POOL_TILE) {
        const int x = assay_min(done, channels - POOL_TILE);
        char *to = dst + x * number_size(kind.type);
        if (stride == 1)
            slide_tile(kind, box_from(kind, first, x), to, dst_bytes, count, 1);
        else
            slide_tile(kind, box_from(kind, first, x), to, dst_bytes, count, 2);
    }
}

// The windows of a row that slide() can take: those that are 3 wide and touch no padding.
static Interval sliding_windows(const PoolingLayer *op, const PoolPlan *plan) {
    Interval windows = {0, op->dst.shape.height};
    if (op->window.kernel.width != 3 || op->window.stride.width > 2)
        return (Interval){0};
    while (windows.first < windows.end && interval_size(plan->columns.pixels[windows.first]) < 3)
        windows.first++;
    while (windows.first < windows.end && interval_size(plan->columns.pixels[windows.end - 1]) < 3)
        windows.end--;
    return windows;
}

SPECIALISED void pool_pixels(PoolKind kind, const AssayCall *call, AssayRange range) {
    const PoolingLayer *op = call->args;
    const PoolPlan plan = *(const PoolPlan *)call->state;
    const AssayShape shape = item_shape(op);
    const int width = op->dst.shape.height;
    const ptrdiff_t dst_bytes = op->dst.stride * number_size(kind.type);
    const Interval sliding = sliding_windows(op, &plan);
    const float zero = (float)zero_level(&op->src);
    PixelBox box = {.column_bytes = op->src.stride * number_size(kind.type),
                    .row_bytes = op->src.plane_stride * number_size(kind.type),
                    .flip = unsigned_flip(op->type)};
    AssayPoint at = stretch_start(shape, POOL_SPAN, range.first);
    for (int item = range.first; item < range.end; item++) {
        const Interval rows = plan.rows.pixels[at.z];
        const char *src =
            number_address(kind.type, &op->src, (AssayPoint){at.x, 0, rows.first, at.n});
        char *dst = number_address(kind.type, &op->dst, at);
        const int channels = assay_min(shape.width - at.x, POOL_SPAN);
        box.rows = interval_size(rows);
        const bool can_slide = box.rows == 3 && channels >= POOL_TILE;
        for (int x = 0; x < width;) {
            box.corner = src + plan.columns.pixels[x].first * box.column_bytes;
            box.columns = interval_size(plan.columns.pixels[x]);
            box.factor = plan.columns.factors[x] * plan.rows.factors[at.z];
            box.offset = zero - zero * (float)(box.columns * box.rows) * box.factor;
            if (can_slide && x >= sliding.first && x < sliding.end) {
                slide(kind, box, channels, dst + x * dst_bytes, dst_bytes, sliding.end - x,
                      op->window.stride.width);
                x = sliding.end;
            } else {
                pool_box(kind, box, dst + x * dst_bytes, channels);
                x++;
            }
        }
        at = next_stretch(shape, POOL_SPAN, at);
    }
}

static void task(const AssayCall *call, AssayRange range) {
    run_for_kind(pool_pixels, call, range);
}

static PoolAxis plan_axis(AssayCall *call, int windows,
                          PoolSide (*side_at)(const PoolingLayer *, int)) {
    Interval *pixels = assay_keep(call, (size_t)windows * sizeof *pixels);
    float *factors = assay_keep(call, (size_t)(windows + F32_LANES) * sizeof *factors);
    for (int i = 0; i < windows; i++) {
        const PoolSide side = side_at(call->args, i);
        pixels[i] = side.pixels;
        factors[i] = 1 / (float)side.divisor;
    }
    memset(factors + windows, 0, sizeof(vf32));
    return (PoolAxis){pixels, factors};
}

static void prepare(AssayCall *call) {
    const PoolingLayer *op = call->args;
    const AssayShape output = assay_logical_shape(&op->dst);
    PoolPlan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (PoolPlan){plan_axis(call, output.width, pool_columns),
                       plan_axis(call, output.height, pool_rows)};
    if (op->layout == ASSAY_NCHW)
        PER_ISA(prepare_pool_planes)(call, plan);
}

static void run(const AssayCall *call) {
    const PoolingLayer *op = call->args;
    if (op->layout == ASSAY_NCHW)
        PER_ISA(pool_planes)(call);
    else
        assay_parallel(call, count_stretches(item_shape(op), POOL_SPAN), task);
}

ASSAY_KERNELS({"PoolingLayer", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {2 * F32_LANES, POOL_TILE}, .block = {0, POOL_SPAN}})
