// One tile of a matrix product, summed in registers.
#ifndef ASSAY_KERNELS_SIMD_GEMM_TILE_H
#define ASSAY_KERNELS_SIMD_GEMM_TILE_H

#include "kernels/simd/vector.h"

// The sums take most of the registers. NEON needs one more for each row of a.
enum { TILE_ROWS = VECTOR_BYTES == 16 ? 5 : 6, TILE_VECTORS = VECTOR_REGISTERS / 8 };
enum { TILE_COLUMNS = TILE_VECTORS * F32_LANES, TILE_SIZE = TILE_ROWS * TILE_COLUMNS };

// Row-major F32, with a stride in elements.
typedef struct {
    float *data;
    ptrdiff_t stride;
} Panel;

// sums = a * b. Rows of `b` and of the sums are read and written in whole vectors.
typedef struct {
    int rows, columns, depth;
    Panel a, b, sums;
    bool accumulates; // adds to the sums
    float *b_copy;    // if given, a whole tile packs `b` there on the way
} Tile;

void PER_ISA(gemm_tile)(const Tile *tile);

#endif
