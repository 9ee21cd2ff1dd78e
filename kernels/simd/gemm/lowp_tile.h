// A column of tiles of a product of 8-bit matrices, each summed in registers.
//
// Depth is counted in quads of four. b is signed, and packed in strips: for each quad, LOWP_VECTORS
// vectors with a lane for each column. The rows of a are read where they lie. They hold bytes for
// the dot-product instruction, or else unsigned bytes that have been widened to 16 bits.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_TILE_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_TILE_H

#include "kernels/simd/dot.h"
#include "kernels/simd/gemm/gemm_tile.h"

enum { LOWP_ROWS = TILE_ROWS, LOWP_VECTORS = 4, LOWP_COLUMNS = U8_LANES };
enum { MAX_BAND_TILES = 8, MAX_BAND_ROWS = MAX_BAND_TILES * LOWP_ROWS };
enum { QUAD = 4, STRIP_QUAD_BYTES = QUAD * LOWP_COLUMNS };

// A row of a lies in stretches of equal length, such as the rows of a convolution's window.
typedef struct {
    int count, length;        // in b, each is filled up to whole quads with zeros
    const ptrdiff_t *offsets; // in bytes
} Stretches;

// sums = a * b + column_terms + row_terms, in whole vectors.
typedef struct {
    bool is_widened;
    int rows, columns;
    Stretches stretches;
    const uint8_t *a[MAX_BAND_ROWS], *b;
    const uint8_t *ahead; // as many bytes as a has are fetched from here on the way
    const uint32_t *column_terms;
    bool has_row_terms;
    uint32_t row_terms[MAX_BAND_ROWS];
    uint32_t *sums;
    const ptrdiff_t *sums_rows; // where each starts
} LowpTiles;

void PER_ISA(lowp_tiles)(const LowpTiles *tiles);

// Packs a quad of a strip, from its four rows.
void PER_ISA(lowp_pack_quad)(bool is_widened, uint8_t *to, const vu8 rows[QUAD]);

#endif
