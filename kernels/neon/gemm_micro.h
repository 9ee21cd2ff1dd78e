// GEMM's micro-kernel for NEON. Only kernels/simd/gemm/gemm_tile.c includes it.
#ifndef ASSAY_KERNELS_NEON_GEMM_MICRO_H
#define ASSAY_KERNELS_NEON_GEMM_MICRO_H

#include "kernels/simd/gemm/tile.h"

// Adds the next row of b times one lane of each row of a. The compiler folds the lane into the FMA.
SPECIALISED void add_lane(vf32 *sums, int rows, int vectors, bool copies_b, const vf32 *a, int lane,
                          Tile *tile) {
    vf32 b[TILE_VECTORS];
    f32_load_several(b, tile->b.data, vectors);
    tile->b.data += tile->b.stride;
    for (int j = 0; copies_b && j < vectors; j++, tile->b_copy += F32_LANES)
        f32_store(tile->b_copy, b[j]);
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++)
        sums[i] = vfmaq_n_f32(sums[i], b[i % vectors], a[i / vectors][lane]);
}

// Nothing is prefetched: a row of b is one cache line, and each prefetch would cost an in-order
// core an issue slot.
enum { FETCHED_LINES = 0 };

// sums += a * b. One load from a row of `a` serves four steps of depth.
SPECIALISED void add_products(vf32 *sums, int rows, int vectors, bool copies_b, int fetches,
                              Tile tile) {
    (void)fetches;
    vf32 a[TILE_ROWS];
    ptrdiff_t k = 0;
    for (; k + F32_LANES <= tile.depth; k += F32_LANES) {
        for (ptrdiff_t i = 0; i < rows; i++)
            a[i] = f32_load(tile.a.data + i * tile.a.stride + k);
#pragma GCC unroll 4
        for (int lane = 0; lane < F32_LANES; lane++)
            add_lane(sums, rows, vectors, copies_b, a, lane, &tile);
    }
    for (; k < tile.depth; k++) {
        for (ptrdiff_t i = 0; i < rows; i++)
            a[i] = f32_splat(tile.a.data[i * tile.a.stride + k]);
        add_lane(sums, rows, vectors, copies_b, a, 0, &tile);
    }
}

#endif
