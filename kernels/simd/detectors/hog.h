// The cells and blocks of the HOG operators.
//
// Both are stored with a line for each bin or feature. A vector's lanes are then neighbouring
// cells, blocks or windows, and no step has to sum across lanes.
#ifndef ASSAY_KERNELS_SIMD_DETECTORS_HOG_H
#define ASSAY_KERNELS_SIMD_DETECTORS_HOG_H

#include "kernels/simd/vector.h"
#include "reference/hog_detector.h"

enum { HOG_TILE = 32 }; // blocks that are normalised together

// A line that is split into `period` phases of `run` slots, where item i goes to phase i % period.
// Items that are one period apart are then contiguous, and load as one vector.
typedef struct {
    int period, run;
} Polyphase;

// Each phase has `slack` spare slots. It takes an odd number of cache lines, so that successive
// lines start in different cache sets.
static inline Polyphase polyphase_of(int count, int period, int slack) {
    return (Polyphase){period, assay_round_up(assay_ceil_div(count, period) + slack, 16) | 16};
}

static inline ptrdiff_t polyphase_index(Polyphase phases, int item) {
    return (ptrdiff_t)(item % phases.period) * phases.run + item / phases.period;
}

static inline ptrdiff_t polyphase_size(Polyphase phases) {
    return (ptrdiff_t)phases.period * phases.run;
}

// A cell's votes for one bin, and those that spill over into the next.
typedef float VotePair __attribute__((vector_size(8), may_alias));

typedef struct {
    const Hog *hog;
    int rows;
    Polyphase phases;
    float *bins;           // for each row of cells, a line for each bin
    const int32_t *places; // for each pixel column, its cell's index in a line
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

// Adds a grid, or returns an earlier one with the same cells. All grids must have the same angles
// and the same `spacing`, which is the distance in blocks between those that are normalised
// together.
const CellGrid *PER_ISA(hog_cells_add)(AssayCall *call, Cells *cells, const Hog *hog, int spacing);

void PER_ISA(hog_cells_fill)(const AssayCall *call, const Cells *cells);

// Normalises HOG_TILE blocks from (column, row) on, and writes a line for each feature, `pitch`
// apart. Only the first block need exist.
void PER_ISA(hog_normalise)(const Hog *hog, const CellGrid *grid, int column, int row, float *lines,
                            ptrdiff_t pitch);

#endif
