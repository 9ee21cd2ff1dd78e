// A column of tiles of a matrix product, each summed in registers.
#ifndef ASSAY_KERNELS_SIMD_GEMM_GEMM_TILE_H
#define ASSAY_KERNELS_SIMD_GEMM_GEMM_TILE_H

#include "kernels/simd/vector.h"

// The sums take most of the registers. NEON needs one more for each row of a.
enum { TILE_ROWS = VECTOR_BYTES == 16 ? 5 : 6, TILE_VECTORS = VECTOR_REGISTERS / 8 };
enum { TILE_COLUMNS = TILE_VECTORS * F32_LANES, TILE_SIZE = TILE_ROWS * TILE_COLUMNS };

// So few columns would leave most of a vector idle.
enum { MOST_DOT_COLUMNS = F32_LANES / 4 };

// Row-major F32, with a stride in elements.
typedef struct {
    float *data;
    ptrdiff_t stride;
} Panel;

// sums = a * b. Rows of `b` are read in whole vectors.
typedef struct {
    int rows, columns, depth;
    Panel a, b, sums;
    bool accumulates; // adds to the sums
    float *b_copy;    // if given, the first tile packs `b` there for the others, and must be whole
    Panel next_b;     // fetched on the way
} Tile;

// For any number of rows, and at most TILE_COLUMNS.
void PER_ISA(gemm_tiles)(const Tile *tiles);

// For at most MOST_DOT_COLUMNS. Vectors run along the depth, so `b` is transposed.
void PER_ISA(gemm_dots)(const Tile *tiles);

// The last two tiles share their rows, since a very low one leaves the multipliers waiting.
static inline int tile_height(int rows_left) {
    if (rows_left <= TILE_ROWS)
        return rows_left;
    return rows_left < TILE_ROWS + 3 ? 4 : TILE_ROWS;
}

#endif
