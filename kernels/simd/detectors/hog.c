// Gradients and votes are computed on vectors, for part of a row at a time. Only adding a vote to
// the histogram is scalar, and one addition of a pair of floats updates both of the vote's bins.
#include "kernels/simd/detectors/hog.h"

#include "kernels/simd/detectors/angles.h"

enum {
    STRETCH = 256,
    VOTE_SKIP = 16, // votes are added this far apart, since neighbours that share a bin would stall
    TILE_VECTORS = HOG_TILE / F32_LANES,
};

static int padded_width(const Cells *cells) {
    return assay_round_up(cells->image->shape.width, VOTE_SKIP);
}

static size_t row_size(const CellGrid *grid) {
    return (size_t)grid->hog->bins * (size_t)polyphase_size(grid->phases);
}

static VotePair *votes_of(const CellGrid *grid, int thread) {
    return grid->votes + (size_t)thread * row_size(grid);
}

Cells PER_ISA(hog_cells_prepare)(AssayCall *call, const AssayTensor *image, Border border) {
    Cells cells = {image, border};
    const size_t width = (size_t)padded_width(&cells);
    const size_t bytes = 2 * (size_t)call->threads * width * sizeof(int16_t);
    cells.outside = memset(assay_keep(call, width), border.value, width);
    cells.gradients = memset(assay_keep(call, bytes), 0, bytes);
    return cells;
}

const CellGrid *PER_ISA(hog_cells_add)(AssayCall *call, Cells *cells, const Hog *hog, int spacing) {
    for (int i = 0; i < cells->grid_count; i++)
        if (hog_same_cells(cells->grids[i].hog, hog))
            return &cells->grids[i];
    assert(cells->grid_count < HOG_MAX_MODELS);
    assert(cells->grid_count == 0 || hog->angles == cells->grids[0].hog->angles);
    const AssayPair count = hog_cells(hog, cells->image->shape);
    CellGrid *grid = &cells->grids[cells->grid_count++];
    *grid = (CellGrid){hog, count.height,
                       polyphase_of(count.width, spacing * hog->block_step.width, HOG_TILE)};
    grid->bins = assay_scratch(call, (size_t)grid->rows * row_size(grid) * sizeof(float));
    grid->votes = assay_scratch(call, (size_t)call->threads * row_size(grid) * sizeof(VotePair));
    int32_t *places = assay_keep(call, (size_t)padded_width(cells) * sizeof *places);
    // Pixels past the last whole cell vote in a spare one.
    for (int x = 0; x < padded_width(cells); x++)
        places[x] =
            (int32_t)polyphase_index(grid->phases, assay_min(x / hog->cell.width, count.width));
    grid->places = places;
    return grid;
}

static void subtract(int16_t *restrict steps, const uint8_t *next, const uint8_t *previous,
                     int count) {
    for (int x = 0; x < count; x++)
        steps[x] = (int16_t)(next[x] - previous[x]);
}

static const uint8_t *image_row(const Cells *cells, int y) {
    const int nearest = assay_clamp(y, 0, cells->image->shape.height - 1);
    if (nearest != y && cells->border.mode == BORDER_CONSTANT)
        return cells->outside;
    return assay_row(cells->image, nearest);
}

static void differentiate(const Cells *cells, int y, int16_t *dx, int16_t *dy) {
    const int last = cells->image->shape.width - 1;
    const uint8_t *row = image_row(cells, y);
    const uint8_t *outside = cells->border.mode == BORDER_CONSTANT ? cells->outside : row;
    subtract(dy, image_row(cells, y + 1), image_row(cells, y - 1), last + 1);
    if (last > 0) {
        dx[0] = (int16_t)(row[1] - outside[0]);
        subtract(dx + 1, row + 2, row, last - 1);
        dx[last] = (int16_t)(outside[last] - row[last - 1]);
    }
}

typedef struct {
    _Alignas(VECTOR_BYTES) float lengths[STRETCH];
    _Alignas(VECTOR_BYTES) float turns[STRETCH];
    int first, count;
} Stretch;

SPECIALISED void measure(PhaseAngles angles, Stretch *stretch, const int16_t *dx,
                         const int16_t *dy) {
    for (int i = 0, count = stretch->count; i < count; i += F32_LANES) {
        const vf32 across = f32_load_s16(dx + i);
        const vf32 down = f32_load_s16(dy + i);
        f32_store(stretch->lengths + i, f32_sqrt(f32_fma(across, across, down * down)));
        f32_store(stretch->turns + i, gradient_turns(angles, across, down));
    }
}

static void vote(const CellGrid *grid, const Stretch *stretch, VotePair *votes) {
    assert(stretch->count <= STRETCH && stretch->count % VOTE_SKIP == 0);
    _Alignas(VECTOR_BYTES) VotePair pairs[STRETCH];
    _Alignas(VECTOR_BYTES) int32_t targets[STRETCH];
    const int bins = grid->hog->bins;
    const int32_t pitch = (int32_t)polyphase_size(grid->phases);
    const vf32 per_turn = f32_splat((float)(grid->hog->angles == PHASE_SIGNED ? bins : 2 * bins));
    const int32_t *places = grid->places + stretch->first;
    const int count = stretch->count;
    for (int i = 0; i < count; i += F32_LANES) {
        const vf32 place = f32_fma(f32_load(stretch->turns + i), per_turn, f32_splat(0.5F));
        const vs32 bin = s32_truncate(place);
        const vf32 length = f32_load(stretch->lengths + i);
        const vf32 spill = length * (place - f32_from_s32(bin));
        s32_store_halves((int32_t *)(pairs + i),
                         (vs32)segments_zip(4, (vu8)(length - spill), (vu8)spill, 0),
                         (vs32)segments_zip(4, (vu8)(length - spill), (vu8)spill, 1));
        s32_store(targets + i, (bin & (bin < bins)) * pitch + s32_load(places + i));
    }
    for (int first = 0; first < VOTE_SKIP / 2; first++) {
#pragma GCC unroll 4
        for (ptrdiff_t i = first; i < count; i += VOTE_SKIP) {
            votes[targets[i]] += pairs[i];
            votes[targets[i + VOTE_SKIP / 2]] += pairs[i + VOTE_SKIP / 2];
        }
    }
}

static void count_votes(const CellGrid *grid, const float *restrict votes, float *restrict lines) {
    const int bins = grid->hog->bins;
    const ptrdiff_t pitch = polyphase_size(grid->phases);
    for (int bin = 0; bin < bins; bin++, lines += pitch) {
        const float *own = votes + 2 * pitch * bin;
        const float *spilt = votes + 2 * pitch * ((bin + bins - 1) % bins) + 1;
        for (ptrdiff_t i = 0; i < pitch; i++)
            lines[i] = own[2 * i] + spilt[2 * i];
    }
}

// A row of cells belongs to the thread that has its first row of pixels.
static bool takes_row(const CellGrid *grid, AssayRange rows, int y) {
    const int height = grid->hog->cell.height;
    const int top = y - y % height;
    return top >= rows.first && top < rows.end && y / height < grid->rows;
}

static void fill_row(const Cells *cells, const CellGrid **grids, int count, int thread, int y) {
    const int width = padded_width(cells);
    int16_t *dx = cells->gradients + 2 * (ptrdiff_t)thread * width;
    int16_t *dy = dx + width;
    differentiate(cells, y, dx, dy);
    Stretch stretch;
    for (stretch.first = 0; stretch.first < width; stretch.first += STRETCH) {
        stretch.count = assay_min(width - stretch.first, STRETCH);
        if (grids[0]->hog->angles == PHASE_SIGNED)
            measure(PHASE_SIGNED, &stretch, dx + stretch.first, dy + stretch.first);
        else
            measure(PHASE_UNSIGNED, &stretch, dx + stretch.first, dy + stretch.first);
        for (int i = 0; i < count; i++)
            vote(grids[i], &stretch, votes_of(grids[i], thread));
    }
}

static void fill_rows(const void *context, AssayRange rows) {
    const Cells *cells = context;
    for (int y = rows.first; y < rows.end + HOG_MAX_CELL; y++) {
        const CellGrid *grids[HOG_MAX_MODELS];
        int count = 0;
        for (int i = 0; i < cells->grid_count; i++)
            if (takes_row(&cells->grids[i], rows, y))
                grids[count++] = &cells->grids[i];
        for (int i = 0; i < count; i++)
            if (y % grids[i]->hog->cell.height == 0)
                memset(votes_of(grids[i], rows.thread), 0, row_size(grids[i]) * sizeof(VotePair));
        if (count > 0)
            fill_row(cells, grids, count, rows.thread, y);
        for (int i = 0; i < count; i++) {
            const int height = grids[i]->hog->cell.height;
            if (y % height == height - 1)
                count_votes(grids[i], (const float *)votes_of(grids[i], rows.thread),
                            grids[i]->bins + (size_t)(y / height) * row_size(grids[i]));
        }
    }
}

void PER_ISA(hog_cells_fill)(const AssayCall *call, const Cells *cells) {
    assay_parallel_with(call, cells->image->shape.height, fill_rows, cells);
}

// A number for each of HOG_TILE blocks.
typedef struct {
    vf32 at[TILE_VECTORS];
} Tile;

static inline Tile reciprocals(Tile sums, float constant) {
    for (int v = 0; v < TILE_VECTORS; v++)
        sums.at[v] = 1.0F / (f32_sqrt(sums.at[v]) + constant);
    return sums;
}

// Copies the blocks' bins into `lines`, and returns their sum or the sum of their squares.
SPECIALISED Tile gather(bool squares, const Hog *hog, const CellGrid *grid, AssayPoint corner,
                        float *lines, ptrdiff_t pitch) {
    const ptrdiff_t bin_pitch = polyphase_size(grid->phases);
    const int bins = hog->bins;
    Tile sums = {{{0}}};
    for (int y = corner.y; y < corner.y + hog->block.height; y++) {
        for (int x = corner.x; x < corner.x + hog->block.width; x++) {
            const float *from =
                grid->bins + (size_t)y * row_size(grid) + polyphase_index(grid->phases, x);
            for (int bin = 0; bin < bins; bin++, from += bin_pitch, lines += pitch) {
                for (ptrdiff_t v = 0; v < TILE_VECTORS; v++) {
                    const vf32 value = f32_load(from + v * F32_LANES);
                    sums.at[v] = f32_fma(value, squares ? value : f32_splat(1), sums.at[v]);
                    f32_store(lines + v * F32_LANES, value);
                }
            }
        }
    }
    return sums;
}

// Multiplies the features by `factors`. With `clips`, it also clips them and returns the sum of
// their squares.
SPECIALISED Tile scale(bool clips, const Hog *hog, Tile factors, float *lines, ptrdiff_t pitch) {
    const vf32 clip = f32_splat(hog->clip);
    Tile sums = {{{0}}};
    for (int left = hog_features(hog); left > 0; left--, lines += pitch) {
        for (ptrdiff_t v = 0; v < TILE_VECTORS; v++) {
            vf32 value = f32_load(lines + v * F32_LANES) * factors.at[v];
            if (clips) {
                value = f32_min(value, clip);
                sums.at[v] = f32_fma(value, value, sums.at[v]);
            }
            f32_store(lines + v * F32_LANES, value);
        }
    }
    return sums;
}

void PER_ISA(hog_normalise)(const Hog *hog, const CellGrid *grid, int column, int row, float *lines,
                            ptrdiff_t pitch) {
    assert(row * hog->block_step.height + hog->block.height <= grid->rows);
    const AssayPoint corner = {column * hog->block_step.width, row * hog->block_step.height};
    const Tile sums = hog->norm == HOG_L1 ? gather(false, hog, grid, corner, lines, pitch)
                                          : gather(true, hog, grid, corner, lines, pitch);
    Tile factors = reciprocals(sums, (float)hog_features(hog) / 10);
    if (hog->norm == HOG_L2HYS)
        factors = reciprocals(scale(true, hog, factors, lines, pitch), 0.001F);
    scale(false, hog, factors, lines, pitch);
}
