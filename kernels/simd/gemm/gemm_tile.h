// Multiplies a column of register tiles of an F32 matrix product.
#ifndef ASSAY_KERNELS_SIMD_GEMM_GEMM_TILE_H
#define ASSAY_KERNELS_SIMD_GEMM_GEMM_TILE_H

#include "kernels/simd/gemm/tile.h"

// Takes any number of rows, and at most TILE_COLUMNS columns.
void PER_ISA(gemm_tiles)(const Tile *tiles);

// Takes at most MAX_DOT_COLUMNS columns. Vectors run along the depth, so `b` must be transposed.
void PER_ISA(gemm_dots)(const Tile *tiles);

#endif
