// GEMM's micro-kernel for AVX2, AVX512 and SVE. Only kernels/simd/gemm/gemm_tile.c includes it.
#ifndef ASSAY_KERNELS_SIMD_GEMM_GEMM_MICRO_H
#define ASSAY_KERNELS_SIMD_GEMM_GEMM_MICRO_H

#include "kernels/simd/gemm/tile.h"

// A row of b may straddle one more line than it fills.
enum { FETCHED_LINES = TILE_COLUMNS / LINE_FLOATS + 1 };

// Tiles with few rows go with a shallow panel, which is needed soon and fits in the L1 cache.
SPECIALISED void fetch(const float *line, bool to_l1) {
    if (to_l1)
        __builtin_prefetch(line, 0, 3);
    else
        __builtin_prefetch(line, 0, 2);
}

// sums += a * b. Each element of `a` is broadcast straight from memory.
SPECIALISED void add_products(vf32 *sums, int rows, int vectors, bool copies_b, int fetches,
                              Tile tile) {
#pragma GCC unroll 2
    for (ptrdiff_t k = 0; k < tile.depth; k++, tile.b.data += tile.b.stride) {
        vf32 b[TILE_VECTORS];
        for (ptrdiff_t j = 0; j < fetches; j++)
            fetch(tile.next_b.data + k * tile.next_b.stride + j * LINE_FLOATS, rows < TILE_ROWS);
        for (ptrdiff_t j = 0; j < vectors; j++)
            b[j] = f32_load(tile.b.data + j * F32_LANES);
        for (ptrdiff_t j = 0; copies_b && j < vectors; j++)
            f32_store(tile.b_copy + k * TILE_COLUMNS + j * F32_LANES, b[j]);
#pragma GCC unroll 32
        for (int i = 0; i < rows * vectors; i++) {
            const float a = tile.a.data[i / vectors * tile.a.stride + k];
            sums[i] = f32_fma(f32_splat(a), b[i % vectors], sums[i]);
        }
    }
}

#endif
