// Multiplies a column of register tiles of an 8-bit matrix product.
#ifndef ASSAY_KERNELS_SIMD_GEMM_LOWP_TILE_H
#define ASSAY_KERNELS_SIMD_GEMM_LOWP_TILE_H

#include "kernels/simd/gemm/lowp_packing.h"

enum { MAX_BAND_TILES = 8, MAX_BAND_ROWS = MAX_BAND_TILES * LOWP_ROWS };

// A row of a consists of contiguous stretches of equal length, such as the rows of a convolution's
// window.
typedef struct {
    int count, length;        // in b, each is padded with zeros to whole quads
    const ptrdiff_t *offsets; // in bytes
} Stretches;

// sums = a * b + column_terms + row_terms, in whole vectors.
typedef struct {
    bool is_widened;
    int rows, columns;
    Stretches stretches;
    const uint8_t *a[MAX_BAND_ROWS], *b;
    const uint8_t *ahead; // the next band's a, which is prefetched
    const uint32_t *column_terms;
    bool has_row_terms;
    uint32_t row_terms[MAX_BAND_ROWS];
    uint32_t *sums;
    const ptrdiff_t *sums_rows; // the offset of each row in `sums`
} LowpTiles;

void PER_ISA(lowp_tiles)(const LowpTiles *tiles);

// Packs a quad of a strip, from its four rows.
void PER_ISA(lowp_pack_quad)(bool is_widened, uint8_t *to, const vu8 rows[QUAD]);

#endif
