// Builds the micro-kernel for each size of tile, so that edges waste no arithmetic.
#include "kernels/simd/gemm_tile.h"

#if defined(VECTOR_IS_NEON)
#include "kernels/neon/gemm_micro.h"
#else
#include "kernels/simd/gemm_micro.h"
#endif

// The tile's vectors are numbered row by row.
static inline float *vector_at(Panel panel, ptrdiff_t vectors, ptrdiff_t index) {
    return panel.data + index / vectors * panel.stride + index % vectors * F32_LANES;
}

// The sums stay in registers only if every loop over them is unrolled early.
SPECIALISED void multiply(const Tile *tile, int rows, int vectors, bool copies_b) {
    const Panel out = tile->sums;
    vf32 sums[TILE_ROWS * TILE_VECTORS];
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++) {
        sums[i] = f32_splat(0);
        __builtin_prefetch(vector_at(out, vectors, i));
    }
    add_products(sums, rows, vectors, copies_b, *tile);
    if (tile->accumulates) {
#pragma GCC unroll 32
        for (int i = 0; i < rows * vectors; i++)
            sums[i] += f32_load(vector_at(out, vectors, i));
    }
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++)
        f32_store(vector_at(out, vectors, i), sums[i]);
}

_Static_assert(TILE_ROWS >= 5 && TILE_ROWS <= 6 && TILE_VECTORS <= 4, "a size has no branch below");

SPECIALISED void multiply_rows(const Tile *tile, int rows) {
    if (tile->columns > TILE_COLUMNS - F32_LANES)
        multiply(tile, rows, TILE_VECTORS, false);
    else if (tile->columns > 2 * F32_LANES)
        multiply(tile, rows, TILE_VECTORS - 1, false);
    else if (tile->columns > F32_LANES)
        multiply(tile, rows, 2, false);
    else
        multiply(tile, rows, 1, false);
}

void PER_ISA(gemm_tile)(const Tile *tile) {
    if (tile->b_copy)
        multiply(tile, TILE_ROWS, TILE_VECTORS, true);
    else if (tile->rows == TILE_ROWS)
        multiply_rows(tile, TILE_ROWS);
    else if (tile->rows == 1)
        multiply_rows(tile, 1);
    else if (tile->rows == 2)
        multiply_rows(tile, 2);
    else if (tile->rows == 3)
        multiply_rows(tile, 3);
    else if (tile->rows == 4)
        multiply_rows(tile, 4);
    else
        multiply_rows(tile, 5);
}
