#include "reference/warp_affine.h"

#include "kernels/simd/image/warp.h"
#include "kernels/simd/numbers.h"

// A band is processed in vertical strips, so that at any angle the pixels fetched for one row are
// still in the cache for the next.
enum { BAND_ROWS = 64 };

// Computes one source coordinate for `count` pixels from (x, y), rounded up to a whole vector.
static inline void fill_coordinates(float *coordinates, const float *row, int x, int y, int count) {
    const vf32 across = f32_splat(row[0]);
    const vf32 start = f32_splat(row[1] * (float)y + row[2]);
    vf32 columns = f32_lane_numbers() + (float)x;
    for (int i = 0; i < count; i += F32_LANES, columns += (float)F32_LANES)
        f32_store(coordinates + i, f32_fma(across, columns, start));
}

static void warp_band(const WarpAffine *op, int top, int bottom) {
    const float *matrix = op->matrix.data;
    _Alignas(64) float xs[WARP_CHUNK];
    _Alignas(64) float ys[WARP_CHUNK];
    for (int x = 0; x < op->warp.shape.width; x += WARP_CHUNK) {
        const int count = assay_min(op->warp.shape.width - x, WARP_CHUNK);
        for (int y = top; y < bottom; y++) {
            fill_coordinates(xs, matrix, x, y, count);
            fill_coordinates(ys, matrix + op->matrix.stride, x, y, count);
            warp_pixels(&op->warp, x, y, count, xs, ys);
        }
    }
}

static void warp_rows(const AssayCall *call, AssayRange rows) {
    for (int y = rows.first; y < rows.end; y += BAND_ROWS)
        warp_band(call->args, y, assay_min(y + BAND_ROWS, rows.end));
}

static void run(const AssayCall *call) {
    const WarpAffine *op = call->args;
    assay_parallel(call, op->warp.shape.height, warp_rows);
}

ASSAY_KERNELS({"WarpAffine", BACKEND, "default", .run = run, .tile = {U8_LANES, BAND_ROWS},
               .block = {WARP_CHUNK}})
