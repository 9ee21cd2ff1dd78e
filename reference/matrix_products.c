#include "reference/matrix_products.h"

#include "core/base.h"

#include <stdlib.h>

// A block is one thread's piece of work, and a tile is small enough for registers.
enum { BLOCK_SIDE = 128, BLOCK_DEPTH = 128, TILE_ROWS = 2, TILE_COLUMNS = 4 };

typedef struct {
    double sums[TILE_ROWS][TILE_COLUMNS], magnitudes[TILE_ROWS][TILE_COLUMNS];
} Tile;

// A block's rows, or its columns.
typedef struct {
    int first, count;
    int tile;
    double *factors; // for each tile, for each place in the depth, one for each of its lines
    int terms[BLOCK_SIDE];
} Side;

static Side begin_side(int block, int lines, int tile, int depth) {
    Side side = {.first = block * BLOCK_SIDE, .tile = tile};
    side.count = assay_min(BLOCK_SIDE, lines - side.first);
    side.factors = allocate((size_t)assay_round_up(side.count, tile),
                            (size_t)assay_min(depth, BLOCK_DEPTH) * sizeof(double));
    return side;
}

static void read_side(Side *side, const void *op, Stretch stretch,
                      void (*read)(const void *op, Stretch stretch, double *factors)) {
    double factors[BLOCK_DEPTH];
    for (int line = 0; line < side->count; line++) {
        stretch.line = side->first + line;
        read(op, stretch, factors);
        const int lane = line % side->tile;
        double *packed = side->factors + (line - lane) * stretch.count + lane;
        int terms = 0;
        for (int k = 0; k < stretch.count; k++) {
            packed[k * side->tile] = factors[k];
            terms += factors[k] != 0;
        }
        side->terms[line] += terms;
    }
}

static void add_to_tile(Tile *tile, const double *rows, const double *columns, int depth) {
    Tile local = *tile;
    for (int k = 0; k < depth; k++, rows += TILE_ROWS, columns += TILE_COLUMNS) {
#pragma GCC unroll 2
        for (int i = 0; i < TILE_ROWS; i++) {
#pragma GCC unroll 4
            for (int j = 0; j < TILE_COLUMNS; j++) {
                local.sums[i][j] += rows[i] * columns[j];
                local.magnitudes[i][j] += fabs(rows[i] * columns[j]);
            }
        }
    }
    *tile = local;
}

static void put_block(const MatrixProducts *job, int matrix, const Side *rows, const Side *columns,
                      const Tile *tiles) {
    const int across = assay_ceil_div(columns->count, TILE_COLUMNS);
    for (int i = 0; i < rows->count; i++) {
        for (int j = 0; j < columns->count; j++) {
            const Tile *tile = &tiles[i / TILE_ROWS * across + j / TILE_COLUMNS];
            const Products products = {.sum = tile->sums[i % TILE_ROWS][j % TILE_COLUMNS],
                                       .magnitude =
                                           tile->magnitudes[i % TILE_ROWS][j % TILE_COLUMNS],
                                       .terms = assay_min(rows->terms[i], columns->terms[j])};
            job->put(job->op, (Cell){matrix, rows->first + i, columns->first + j}, products,
                     job->results);
        }
    }
}

static void multiply_block(const void *context, int64_t number) {
    const MatrixProducts *job = context;
    const int64_t across = assay_ceil_div(job->columns, BLOCK_SIDE);
    const int64_t down = assay_ceil_div(job->rows, BLOCK_SIDE);
    const int matrix = (int)(number / across / down);
    Side rows = begin_side((int)(number / across % down), job->rows, TILE_ROWS, job->depth);
    Side columns = begin_side((int)(number % across), job->columns, TILE_COLUMNS, job->depth);
    Tile *tiles = allocate((size_t)assay_ceil_div(rows.count, TILE_ROWS),
                           (size_t)assay_ceil_div(columns.count, TILE_COLUMNS) * sizeof *tiles);
    for (int first = 0; first < job->depth; first += BLOCK_DEPTH) {
        const Stretch stretch = {
            .matrix = matrix, .first = first, .count = assay_min(BLOCK_DEPTH, job->depth - first)};
        read_side(&rows, job->op, stretch, job->read_row);
        read_side(&columns, job->op, stretch, job->read_column);
        Tile *tile = tiles;
        for (int i = 0; i < rows.count; i += TILE_ROWS)
            for (int j = 0; j < columns.count; j += TILE_COLUMNS)
                add_to_tile(tile++, rows.factors + i * stretch.count,
                            columns.factors + j * stretch.count, stretch.count);
    }
    put_block(job, matrix, &rows, &columns, tiles);
    free(tiles);
    free(columns.factors);
    free(rows.factors);
}

void matrix_products(const MatrixProducts *matrices) {
    const int64_t blocks = (int64_t)assay_ceil_div(matrices->rows, BLOCK_SIDE) *
                           assay_ceil_div(matrices->columns, BLOCK_SIDE);
    matrices->results->share(blocks * matrices->matrices, multiply_block, matrices);
}
