// The sizes of the 8-bit micro-kernels' tiles, and the layout of their operands.
//
// The depth is counted in quads of four elements. b is signed, and is packed in strips of
// LOWP_COLUMNS columns: each quad takes LOWP_VECTORS vectors, with a 32-bit lane for each column.
// The rows of a are not packed. They hold bytes for the dot-product instruction, or else unsigned
// bytes that have been widened to 16 bits.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_PACKING_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_PACKING_H

#include "kernels/simd/dot.h"
#include "kernels/simd/gemm/tile.h"

enum { LOWP_ROWS = TILE_ROWS, LOWP_VECTORS = 4, LOWP_COLUMNS = U8_LANES };
enum { QUAD = 4, STRIP_QUAD_BYTES = QUAD * LOWP_COLUMNS };

#endif
