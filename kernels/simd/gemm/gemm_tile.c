// Builds the micro-kernel for each size of tile, so that edges waste no arithmetic.
#include "kernels/simd/gemm/gemm_tile.h"

#if defined(VECTOR_IS_NEON)
#include "kernels/neon/gemm_micro.h"
#else
#include "kernels/simd/gemm/gemm_micro.h"
#endif

// The tile's vectors are numbered row by row.
static inline float *vector_at(Panel panel, ptrdiff_t vectors, ptrdiff_t index) {
    return panel.data + index / vectors * panel.stride + index % vectors * F32_LANES;
}

static inline void move_down(Tile *tile, int rows) {
    tile->rows -= rows;
    tile->a.data += rows * tile->a.stride;
    tile->sums.data += rows * tile->sums.stride;
}

// The last vector of each row has only `last` lanes.
SPECIALISED void store_sums(vf32 *sums, int rows, int vectors, int last, const Tile *tile) {
    const Panel out = tile->sums;
    if (tile->accumulates) {
#pragma GCC unroll 32
        for (int i = 0; i < rows * vectors; i++)
            sums[i] += reals_load(ASSAY_F32, vector_at(out, vectors, i), 0,
                                  (i + 1) % vectors ? F32_LANES : last);
    }
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++)
        reals_store(ASSAY_F32, vector_at(out, vectors, i), 0, (i + 1) % vectors ? F32_LANES : last,
                    sums[i]);
}

// The sums stay in registers only if every loop over them is unrolled early.
SPECIALISED void multiply(Tile *tile, int rows, int vectors, bool copies_b, int fetches) {
    const Panel out = tile->sums;
    vf32 sums[TILE_ROWS * TILE_VECTORS];
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++) {
        sums[i] = f32_splat(0);
        __builtin_prefetch(vector_at(out, vectors, i));
    }
    add_products(sums, rows, vectors, copies_b, fetches, *tile);
    if (tile->columns % F32_LANES == 0)
        store_sums(sums, rows, vectors, F32_LANES, tile);
    else
        store_sums(sums, rows, vectors, tile->columns % F32_LANES, tile);
    move_down(tile, rows);
    if (fetches)
        tile->next_b.data += (ptrdiff_t)fetches * LINE_FLOATS;
}

_Static_assert(TILE_ROWS >= 5 && TILE_ROWS <= 6 && TILE_VECTORS <= 4, "a size has no branch below");

// The first tiles share the prefetching of `next_b`, and take one or two cache lines of each row.
SPECIALISED void multiply_tiles(Tile tile, int vectors) {
    const bool is_whole = vectors == TILE_VECTORS;
    if (is_whole && tile.b_copy) {
        multiply(&tile, TILE_ROWS, vectors, true, 0);
        tile.b = (Panel){tile.b_copy, TILE_COLUMNS};
    }
    int lines = is_whole && tile.next_b.data ? FETCHED_LINES : 0;
    for (; lines > 0 && tile_height(tile.rows) == TILE_ROWS; lines--)
        multiply(&tile, TILE_ROWS, vectors, false, 1);
    while (tile_height(tile.rows) == TILE_ROWS)
        multiply(&tile, TILE_ROWS, vectors, false, 0);
    for (; lines > 0 && tile_height(tile.rows) == 4; lines -= 2)
        multiply(&tile, 4, vectors, false, 2);
    while (tile.rows > 0) {
        const int height = tile_height(tile.rows);
        if (height == 1)
            multiply(&tile, 1, vectors, false, 0);
        else if (height == 2)
            multiply(&tile, 2, vectors, false, 0);
        else if (height == 3)
            multiply(&tile, 3, vectors, false, 0);
        else if (height == 4 || TILE_ROWS == 5)
            multiply(&tile, 4, vectors, false, 0);
        else
            multiply(&tile, 5, vectors, false, 0);
    }
}

void PER_ISA(gemm_tiles)(const Tile *tiles) {
    assert(tiles->columns > 0 && tiles->columns <= TILE_COLUMNS);
    assert(!tiles->b_copy || (tiles->columns == TILE_COLUMNS && tiles->rows >= TILE_ROWS));
    if (tiles->columns > TILE_COLUMNS - F32_LANES)
        multiply_tiles(*tiles, TILE_VECTORS);
    else if (tiles->columns > 2 * F32_LANES)
        multiply_tiles(*tiles, TILE_VECTORS - 1);
    else if (tiles->columns > F32_LANES)
        multiply_tiles(*tiles, 2);
    else
        multiply_tiles(*tiles, 1);
}

SPECIALISED void add_dots(vf32 *sums, int rows, int columns, const Tile *tile, int k, int count) {
#pragma GCC unroll 32
    for (int i = 0; i < rows * columns; i++) {
        const float *a = tile->a.data + i / columns * tile->a.stride;
        const float *b = tile->b.data + i % columns * tile->b.stride;
        sums[i] = f32_fma(reals_load(ASSAY_F32, a, k, count), f32_load(b + k), sums[i]);
    }
}

SPECIALISED void multiply_dots(Tile *tile, int rows, int columns) {
    vf32 sums[TILE_ROWS * MAX_DOT_COLUMNS];
#pragma GCC unroll 32
    for (int i = 0; i < rows * columns; i++)
        sums[i] = f32_splat(0);
    int k = 0;
    for (; k + F32_LANES <= tile->depth; k += F32_LANES)
        add_dots(sums, rows, columns, tile, k, F32_LANES);
    if (k < tile->depth)
        add_dots(sums, rows, columns, tile, k, tile->depth - k);
#pragma GCC unroll 32
    for (int i = 0; i < rows * columns; i++) {
        float *sum = tile->sums.data + i / columns * tile->sums.stride + i % columns;
        *sum = f32_sum_lanes(sums[i]) + (tile->accumulates ? *sum : 0);
    }
    move_down(tile, rows);
}

SPECIALISED void multiply_all_dots(Tile tile, int columns) {
    while (tile.rows >= TILE_ROWS)
        multiply_dots(&tile, TILE_ROWS, columns);
    while (tile.rows > 0)
        multiply_dots(&tile, 1, columns);
}

void PER_ISA(gemm_dots)(const Tile *tiles) {
    assert(tiles->columns > 0 && tiles->columns <= MAX_DOT_COLUMNS);
#pragma GCC unroll 4
    for (int columns = 1; columns <= MAX_DOT_COLUMNS; columns++)
        if (tiles->columns == columns)
            multiply_all_dots(*tiles, columns);
}
