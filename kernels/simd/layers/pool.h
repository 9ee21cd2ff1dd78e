// What the pooling kernels share: their arithmetic, and the pooling of a box of NHWC pixels.
#ifndef ASSAY_KERNELS_SIMD_LAYERS_POOL_H
#define ASSAY_KERNELS_SIMD_LAYERS_POOL_H

#include "kernels/simd/levels.h"
#include "kernels/simd/stretches.h"
#include "reference/pooling_layer.h"

// The compile-time constants that each loop is specialised for. U8 stands for either quantised
// type.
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

// The identity element of pool_merge().
SPECIALISED float pool_identity(Pool pool) {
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

// The totals of this many tiles of F32 or F16 fill half of the registers.
enum { WIDE_TILES = VECTOR_BYTES == 32 ? 2 : 4 };

// A rectangle of at least one NHWC pixel, and the constants that turn its total into a result.
typedef struct {
    const char *corner;
    int columns, rows;
    ptrdiff_t column_bytes, row_bytes;
    float factor, offset;
    uint8_t flip;
} PixelBox;

// Some channels of a pixel: `tiles` whole tiles, or if that is 0, `count` channels that fit in one
// vector.
typedef struct {
    int tiles, count;
} Channels;

static const Channels ONE_TILE = {1, POOL_TILE};

// How many vectors hold the totals. A mean of bytes avoids widening: part i sums the 32-bit lanes
// shifted right by i bytes, and mean_levels() subtracts the higher bytes at the end.
SPECIALISED int count_parts(PoolKind kind, Channels channels) {
    if (kind.type == ASSAY_U8)
        return kind.pool == POOL_AVG ? QUARTERS : 1;
    return assay_max(channels.tiles * QUARTERS, 1);
}

SPECIALISED vf32 load_part(PoolKind kind, const char *pixel, uint8_t flip, Channels channels,
                           int part) {
    if (kind.type == ASSAY_U8)
        return (vf32)((vu32)(bytes_load(pixel, channels.count) ^ flip) >> 8 * part);
    return pool_term(kind.pool, reals_load(kind.type, pixel, part * F32_LANES, channels.count));
}

SPECIALISED vf32 merge_parts(PoolKind kind, vf32 a, vf32 b) {
    if (kind.type != ASSAY_U8)
        return pool_merge(kind.pool, a, b);
    if (kind.pool == POOL_MAX)
        return (vf32)u8_max((vu8)a, (vu8)b);
    return (vf32)((vu32)a + (vu32)b);
}

SPECIALISED vu8 mean_levels(const vf32 *totals, float factor, float offset) {
    vu32 levels = {0};
    for (int i = 0; i < QUARTERS; i++) {
        vu32 sum = (vu32)totals[i];
        if (i + 1 < QUARTERS)
            sum -= (vu32)totals[i + 1] << 8;
        const vf32 mean = f32_fma(f32_from_s32((vs32)sum), f32_splat(factor), f32_splat(offset));
        levels |= (vu32)s32_round(mean) << 8 * i;
    }
    return (vu8)levels;
}

SPECIALISED void store_totals(PoolKind kind, PixelBox box, char *dst, Channels channels,
                              const vf32 *totals) {
    if (kind.type == ASSAY_U8) {
        const vu8 levels =
            kind.pool == POOL_MAX ? (vu8)totals[0] : mean_levels(totals, box.factor, box.offset);
        bytes_store(dst, channels.count, levels ^ box.flip);
        return;
    }
    for (int i = 0; i < count_parts(kind, channels); i++)
        reals_store(kind.type, dst, i * F32_LANES, channels.count,
                    pool_result(kind, totals[i], f32_splat(box.factor), 0));
}

SPECIALISED void pool_channels(PoolKind kind, PixelBox box, char *dst, Channels channels) {
    vf32 totals[WIDE_TILES * QUARTERS];
    for (int i = 0; i < count_parts(kind, channels); i++)
        totals[i] = load_part(kind, box.corner, box.flip, channels, i);
    for (int row = 0; row < box.rows; row++)
        for (int column = row == 0; column < box.columns; column++) {
            const char *pixel = box.corner + row * box.row_bytes + column * box.column_bytes;
            for (int i = 0; i < count_parts(kind, channels); i++)
                totals[i] =
                    merge_parts(kind, totals[i], load_part(kind, pixel, box.flip, channels, i));
        }
    store_totals(kind, box, dst, channels, totals);
}

// The same box, starting at a later channel.
SPECIALISED PixelBox box_from(PoolKind kind, PixelBox box, int channel) {
    box.corner += channel * number_size(kind.type);
    return box;
}

// Needs at least one tile of channels. The last tile overlaps the one before.
SPECIALISED void pool_tiles(PoolKind kind, PixelBox box, char *dst, int channels) {
    const int wide = WIDE_TILES * POOL_TILE;
    int done = 0;
    for (; kind.type != ASSAY_U8 && done + wide <= channels; done += wide)
        pool_channels(kind, box_from(kind, box, done), dst + done * number_size(kind.type),
                      (Channels){WIDE_TILES, POOL_TILE});
    for (; done < channels; done += POOL_TILE) {
        const int x = assay_min(done, channels - POOL_TILE);
        pool_channels(kind, box_from(kind, box, x), dst + x * number_size(kind.type), ONE_TILE);
    }
}

SPECIALISED void pool_box(PoolKind kind, PixelBox box, char *dst, int channels) {
    assert(box.columns > 0 && box.rows > 0);
    PixelBox two_by_two = box; // the commonest size gets unrolled loops
    two_by_two.columns = two_by_two.rows = 2;
    if (channels < POOL_TILE)
        for (int x = 0; x < channels; x += kind.type == ASSAY_U8 ? U8_LANES : F32_LANES)
            pool_channels(kind, box_from(kind, box, x), dst + x * number_size(kind.type),
                          (Channels){0, channels - x});
    else if (box.columns == 2 && box.rows == 2)
        pool_tiles(kind, two_by_two, dst, channels);
    else
        pool_tiles(kind, box, dst, channels);
}

// A PoolingLayer's windows along one axis.
typedef struct {
    const Interval *pixels;
    const float *factors; // 1 / divisor for each window, then a vector of zeros
} PoolAxis;

typedef struct {
    PoolAxis columns, rows;
    // For NCHW.
    int band, line_size;
    float *lines; // for each thread, `band` lines and one spare
} PoolPlan;

void PER_ISA(prepare_pool_planes)(AssayCall *call, PoolPlan *plan);
void PER_ISA(pool_planes)(const AssayCall *call);

#endif
