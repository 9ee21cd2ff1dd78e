// Builds the micro-kernels for each size of tile, so that edges waste no arithmetic.
#include "kernels/simd/gemm/lowp_tile.h"

#if defined(VECTOR_IS_AVX2) || defined(VECTOR_IS_AVX512)
#include "kernels/x86/lowp_micro.h"
#elif defined(VECTOR_IS_NEON)
#include "kernels/neon/lowp_micro.h"
#else
#error "this instruction set has no 8-bit micro-kernel"
#endif

// The sums stay in registers only if every loop over them is unrolled early.
SPECIALISED void multiply(const LowpTiles *tiles, bool is_widened, int top, int rows, int x,
                          int vectors) {
    vu32 sums[LOWP_ROWS * LOWP_VECTORS];
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++)
        sums[i] = u32_load(tiles->column_terms + x + i % vectors * S32_LANES);
    if (tiles->has_row_terms) {
#pragma GCC unroll 32
        for (int i = 0; i < rows * vectors; i++)
            sums[i] += tiles->row_terms[top + i / vectors];
    }
    const ptrdiff_t quads = assay_ceil_div(tiles->stretches.length, QUAD);
    const uint8_t *b = tiles->b + x * QUAD;
    for (int stretch = 0; stretch < tiles->stretches.count; stretch++) {
        const uint8_t *a[LOWP_ROWS];
        for (int i = 0; i < rows; i++)
            a[i] = tiles->a[top + i] + tiles->stretches.offsets[stretch];
        if (is_widened)
            add_widened(sums, rows, vectors, a, b, quads);
        else
            add_dots(sums, rows, vectors, a, b, quads, tiles->ahead + top * quads * QUAD);
        b += quads * STRIP_QUAD_BYTES;
    }
    uint32_t *first = tiles->sums + x;
    const ptrdiff_t *starts = tiles->sums_rows + top;
#pragma GCC unroll 8
    for (int i = 0; i < rows; i++) {
        uint32_t *row = first + starts[i];
#pragma GCC unroll 4
        for (int j = 0; j < vectors; j++)
            u32_store(row + j * S32_LANES, sums[i * vectors + j]);
    }
}

_Static_assert(LOWP_ROWS >= 5 && LOWP_ROWS <= 6 && LOWP_VECTORS == 4, "a size has no branch below");

SPECIALISED void multiply_rows(const LowpTiles *tiles, bool is_widened, int top, int rows) {
    // A single row needs all of the strip's sums to hide the latency of each.
    const int most = rows == 1 ? LOWP_VECTORS : PASS_VECTORS;
    for (int x = 0; x < tiles->columns; x += most * S32_LANES) {
        const int left = tiles->columns - x;
        if (left > (most - 1) * S32_LANES)
            multiply(tiles, is_widened, top, rows, x, most);
        else if (left > 2 * S32_LANES)
            multiply(tiles, is_widened, top, rows, x, 3);
        else if (left > S32_LANES)
            multiply(tiles, is_widened, top, rows, x, 2);
        else
            multiply(tiles, is_widened, top, rows, x, 1);
    }
}

SPECIALISED void multiply_tiles(const LowpTiles *tiles, bool is_widened) {
    for (int top = 0, height; top < tiles->rows; top += height) {
        height = tile_height(tiles->rows - top);
        if (height == LOWP_ROWS)
            multiply_rows(tiles, is_widened, top, LOWP_ROWS);
        else if (height == 1)
            multiply_rows(tiles, is_widened, top, 1);
        else if (height == 2)
            multiply_rows(tiles, is_widened, top, 2);
        else if (height == 3)
            multiply_rows(tiles, is_widened, top, 3);
        else if (height == 4)
            multiply_rows(tiles, is_widened, top, 4);
        else
            multiply_rows(tiles, is_widened, top, 5);
    }
}

void PER_ISA(lowp_tiles)(const LowpTiles *tiles) {
    assert(tiles->rows <= MAX_BAND_ROWS && tiles->columns <= LOWP_COLUMNS);
    if (tiles->is_widened)
        multiply_tiles(tiles, true);
    else
        multiply_tiles(tiles, false);
}

SPECIALISED void zip_rows(int first_size, int second_size, uint8_t *to, const vu8 rows[QUAD]) {
#pragma GCC unroll 4
    for (int j = 0; j < LOWP_VECTORS; j++)
        u8_store(to + j * VECTOR_BYTES,
                 u8_zip(second_size, u8_zip(first_size, rows[0], rows[2], j / 2),
                        u8_zip(first_size, rows[1], rows[3], j / 2), j % 2));
}

void PER_ISA(lowp_pack_quad)(bool is_widened, uint8_t *to, const vu8 rows[QUAD]) {
    if (is_widened)
        zip_rows(WIDENED_FIRST_ZIP, WIDENED_SECOND_ZIP, to, rows);
    else
        zip_rows(1, 1, to, rows);
}
