// The cells and blocks of the HOG operators.
//
// Both are kept with a line for each bin or feature, so that a vector's lanes are neighbouring
// cells, blocks or windows, and no step needs a sum across lanes.
#ifndef ASSAY_KERNELS_SIMD_DETECTORS_HOG_H
#define ASSAY_KERNELS_SIMD_DETECTORS_HOG_H

#include "kernels/simd/vector.h"
#include "reference/hog_detector.h"

enum { HOG_TILE = 32 }; // blocks that are normalised together

// A line whose items are dealt in turn into `period` runs. Those a period apart then lie together,
// and load as one vector.
typedef struct {
    int period, run;
} Deal;

// Each run has `slack` spare places, and an odd number of cache lines so that lines do not collide.
static inline Deal deal_of(int count, int period, int slack) {
    return (Deal){period, assay_round_up(assay_ceil_div(count, period) + slack, 16) | 16};
}

static inline ptrdiff_t deal_place(Deal deal, int item) {
    return (ptrdiff_t)(item % deal.period) * deal.run + item / deal.period;
}

static inline ptrdiff_t deal_size(Deal deal) {
    return (ptrdiff_t)deal.period * deal.run;
}

// A cell's votes for one bin, and those that spill over into the next.
typedef float VotePair __attribute__((vector_size(8), may_alias));

typedef struct {
    const Hog *hog;
    int rows;
    Deal deal;
    float *bins;           // for each row of cells, a line for each bin
    const int32_t *places; // of each pixel's cell in a line
    VotePair *votes;       // for each thread, a line for each bin
} CellGrid;

// Grids that share an image's gradients.
typedef struct {
    const AssayTensor *image;
    Border border;
    int grid_count;
    CellGrid grids[HOG_MAX_MODELS];
    const uint8_t *outside; // a row of the constant border
    int16_t *gradients;     // for each thread, a row of dx and one of dy
} Cells;

Cells PER_ISA(hog_cells_prepare)(AssayCall *call, const AssayTensor *image, Border border);

// Adds a grid, unless an earlier one serves. All must have the same angles and the same `spacing`:
// how many blocks apart those are that will be normalised together.
const CellGrid *PER_ISA(hog_cells_add)(AssayCall *call, Cells *cells, const Hog *hog, int spacing);

void PER_ISA(hog_cells_fill)(const AssayCall *call, Cells *cells);

// Writes a line of HOG_TILE blocks for each feature, `pitch` apart. The first block must exist.
void PER_ISA(hog_normalise)(const Hog *hog, const CellGrid *grid, int column, int row, float *lines,
                            ptrdiff_t pitch);

#endif
