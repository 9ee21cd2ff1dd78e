// What the pooling kernels share: their arithmetic, and the pooling of a box of NHWC pixels.
#ifndef ASSAY_KERNELS_SIMD_POOL_H
#define ASSAY_KERNELS_SIMD_POOL_H

#include "kernels/simd/levels.h"
#include "kernels/simd/stretches.h"
#include "reference/pooling_layer.h"

// What the compiler makes a loop for. The type U8 stands for either quantised one.
typedef struct {
    AssayType type;
    Pool pool;
} PoolKind;

typedef void PoolTask(PoolKind kind, const AssayCall *call, AssayRange range);

SPECIALISED void run_for_pool(AssayType type, PoolTask *task, const AssayCall *call,
                              AssayRange range) {
    const PoolingLayer *op = call->args;
    if (op->pool == POOL_MAX)
        task((PoolKind){type, POOL_MAX}, call, range);
    else if (op->pool == POOL_AVG || type == ASSAY_U8)
        task((PoolKind){type, POOL_AVG}, call, range);
    else
        task((PoolKind){type, POOL_L2}, call, range);
}

// Calls `task` with a PoolingLayer's kind as a constant.
SPECIALISED void run_for_kind(PoolTask *task, const AssayCall *call, AssayRange range) {
    const PoolingLayer *op = call->args;
    if (op->type == ASSAY_F32)
        run_for_pool(ASSAY_F32, task, call, range);
    else if (op->type == ASSAY_F16)
        run_for_pool(ASSAY_F16, task, call, range);
    else
        run_for_pool(ASSAY_U8, task, call, range);
}

// The total of no pixels.
SPECIALISED float pool_nothing(Pool pool) {
    return pool == POOL_MAX ? -INFINITY : 0;
}

SPECIALISED vf32 pool_term(Pool pool, vf32 pixels) {
    if (pool == POOL_L2)
        pixels *= pixels;
    return pixels;
}

SPECIALISED vf32 pool_merge(Pool pool, vf32 a, vf32 b) {
    if (pool == POOL_MAX)
        return f32_max(a, b);
    return a + b;
}

// `factor` is the divisor's reciprocal. Only a mean of bytes has an offset.
SPECIALISED vf32 pool_result(PoolKind kind, vf32 total, vf32 factor, float offset) {
    if (kind.pool == POOL_MAX)
        return total;
    if (kind.type == ASSAY_U8)
        return f32_fma(total, factor, f32_splat(offset));
    const vf32 mean = total * factor;
    return kind.pool == POOL_L2 ? f32_sqrt(mean) : mean;
}

enum { POOL_TILE = U8_LANES, POOL_SPAN = 1024 };

// It has at least one pixel.
typedef struct {
    const char *corner;
    int columns, rows;
    ptrdiff_t column_bytes, row_bytes;
    float factor, offset;
    uint8_t flip;
} PixelBox;

// Takes `vectors` vectors of channels from `x`, each with `count` lanes in use.
SPECIALISED void pool_reals(PoolKind kind, PixelBox box, char *dst, ptrdiff_t x, int vectors,
                            int count) {
    vf32 totals[QUARTERS];
    for (int i = 0; i < vectors; i++)
        totals[i] =
            pool_term(kind.pool, reals_load(kind.type, box.corner, x + i * F32_LANES, count));
    for (int row = 0; row < box.rows; row++)
        for (int column = row == 0; column < box.columns; column++) {
            const char *pixel = box.corner + row * box.row_bytes + column * box.column_bytes;
            for (int i = 0; i < vectors; i++) {
                const vf32 values = reals_load(kind.type, pixel, x + i * F32_LANES, count);
                totals[i] = pool_merge(kind.pool, totals[i], pool_term(kind.pool, values));
            }
        }
    for (int i = 0; i < vectors; i++)
        reals_store(kind.type, dst, x + i * F32_LANES, count,
                    pool_result(kind, totals[i], f32_splat(box.factor), 0));
}

// sums[i] adds up words shifted down by i bytes. The higher bytes of those are taken off at the
// end.
static inline vu8 mean_levels(const vu32 sums[QUARTERS], float factor, float offset) {
    vu32 levels = {0};
    for (int i = 0; i < QUARTERS; i++) {
        const vu32 sum = i + 1 < QUARTERS ? sums[i] - (sums[i + 1] << 8) : sums[i];
        const vf32 mean = f32_fma(f32_from_s32((vs32)sum), f32_splat(factor), f32_splat(offset));
        levels |= (vu32)s32_round(mean) << 8 * i;
    }
    return (vu8)levels;
}

SPECIALISED void pool_bytes(Pool pool, PixelBox box, char *dst, ptrdiff_t x, int count) {
    vu8 largest = {0};
    vu32 sums[QUARTERS] = {0};
    for (int row = 0; row < box.rows; row++)
        for (int column = 0; column < box.columns; column++) {
            const char *pixel = box.corner + row * box.row_bytes + column * box.column_bytes;
            const vu8 levels = bytes_load(pixel + x, count) ^ box.flip;
            largest = u8_max(largest, levels);
            for (int i = 0; i < QUARTERS; i++)
                sums[i] += (vu32)levels >> 8 * i;
        }
    const vu8 result = pool == POOL_MAX ? largest : mean_levels(sums, box.factor, box.offset);
    bytes_store(dst + x, count, result ^ box.flip);
}

// For at least a tile of channels. The last tile steps back to end on the last one.
SPECIALISED void pool_tiles(PoolKind kind, PixelBox box, char *dst, int channels) {
    for (int done = 0; done < channels; done += POOL_TILE) {
        const ptrdiff_t x = assay_min(done, channels - POOL_TILE);
        if (kind.type == ASSAY_U8)
            pool_bytes(kind.pool, box, dst, x, POOL_TILE);
        else
            pool_reals(kind, box, dst, x, QUARTERS, F32_LANES);
    }
}

SPECIALISED PixelBox square_box(PixelBox box, int size) {
    box.columns = box.rows = size;
    return box;
}

// The loops over the commonest boxes are unrolled.
SPECIALISED void pool_box(PoolKind kind, PixelBox box, char *dst, int channels) {
    if (channels < POOL_TILE && kind.type == ASSAY_U8)
        pool_bytes(kind.pool, box, dst, 0, channels);
    else if (channels < POOL_TILE)
        for (int x = 0; x < channels; x += F32_LANES)
            pool_reals(kind, box, dst, x, 1, channels - x);
    else if (box.columns == 3 && box.rows == 3)
        pool_tiles(kind, square_box(box, 3), dst, channels);
    else if (box.columns == 2 && box.rows == 2)
        pool_tiles(kind, square_box(box, 2), dst, channels);
    else
        pool_tiles(kind, box, dst, channels);
}

// A PoolingLayer's windows along one axis.
typedef struct {
    const Interval *pixels;
    const float *factors; // the divisors' reciprocals, and a vector to spare
} PoolAxis;

typedef struct {
    PoolAxis columns, rows;
    // For NCHW.
    int band, line_size;
    float *lines; // for each thread, a band of them and a spare one
} PoolPlan;

void PER_ISA(prepare_pool_planes)(AssayCall *call, PoolPlan *plan);
void PER_ISA(pool_planes)(const AssayCall *call);

#endif
