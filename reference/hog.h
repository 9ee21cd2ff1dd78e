// Histograms of oriented gradients: the features that the three HOG operators share.
//
//   Parameter   Counts  Default
//   Cell        pixels  8x8
//   BlockCells  cells   2x2      the size of a block
//   BlockStep   cells   1x1      from one block to the next
//
// 1. A pixel's gradient (dx, dy) is the next pixel minus the previous one, each way.
// 2. Whole cells tile the image from its top left. Pixels that are left over cast no vote.
// 3. Let a be the gradient's angle as a share of a turn, or of half a turn if Angles is UNSIGNED,
//    and let k + w = a * Bins + 1/2 with k whole and 0 <= w < 1. The pixel adds its gradient's
//    length times 1 - w to its cell's bin k, and times w to bin k + 1, both modulo Bins.
// 4. A block's n features v are the bins of its cells, row by row. They are divided by:
//
//      L2     sqrt(sum of v^2) + n / 10
//      L2HYS  the same; then limited to Clip, and divided by sqrt(sum of v^2) + 1 / 1000
//      L1     sqrt(sum of v) + n / 10, with the root, as in the Compute Library
//
// Lengths and angles are real numbers, and a kernel's angles may be off by HOG_ANGLE_ERROR. The
// Compute Library first rounds both to whole numbers, and takes 255 of its 256 signed steps for a
// turn. But its phase may be off by one, which moves a twentieth of a vote among nine bins: a bound
// that allowed for that would let a wrong kernel pass.
#ifndef ASSAY_REFERENCE_HOG_H
#define ASSAY_REFERENCE_HOG_H

#include "reference/border.h"
#include "reference/phase.h"

#define HOG_ANGLE_ERROR 0x1p-18 // radians

enum {
    HOG_MAX_CELL = 32,
    HOG_MAX_BLOCK = 4,
    HOG_MAX_BINS = 36,
    HOG_MAX_FEATURES = HOG_MAX_BLOCK * HOG_MAX_BLOCK * HOG_MAX_BINS,
};

typedef enum { HOG_L2, HOG_L2HYS, HOG_L1 } HogNorm;

typedef struct {
    AssayPair cell, block, block_step;
    int bins;
    PhaseAngles angles;
    HogNorm norm;
    float clip;
} Hog;

// How many positions, `step` apart, something of this size has in `room`. It must fit at least
// once.
static inline AssayPair hog_places(AssayPair room, AssayPair size, AssayPair step) {
    return (AssayPair){(room.width - size.width) / step.width + 1,
                       (room.height - size.height) / step.height + 1};
}

static inline AssayPair hog_times(AssayPair a, AssayPair b) {
    return (AssayPair){a.width * b.width, a.height * b.height};
}

static inline AssayPair hog_cells(const Hog *hog, AssayShape image) {
    return (AssayPair){image.width / hog->cell.width, image.height / hog->cell.height};
}

static inline AssayPair hog_blocks(const Hog *hog, AssayShape image) {
    return hog_places(hog_cells(hog, image), hog->block, hog->block_step);
}

static inline bool hog_same_pair(AssayPair a, AssayPair b) {
    return a.width == b.width && a.height == b.height;
}

static inline bool hog_same_cells(const Hog *a, const Hog *b) {
    return hog_same_pair(a->cell, b->cell) && a->bins == b->bins && a->angles == b->angles;
}

// The number of features in one block.
static inline int hog_features(const Hog *hog) {
    return hog->block.width * hog->block.height * hog->bins;
}

// The pixels that so many neighbouring blocks cover.
static inline AssayPair hog_extent(const Hog *hog, AssayPair blocks) {
    const AssayPair cells = {(blocks.width - 1) * hog->block_step.width + hog->block.width,
                             (blocks.height - 1) * hog->block_step.height + hog->block.height};
    return hog_times(cells, hog->cell);
}

// Features, and the bound on a kernel's error in each. `errors` is NULL if bounds are not wanted.
typedef struct {
    double *values, *errors;
} HogFeatures;

// The features of `count` blocks from the one at `first`, row by row. Free them with hog_free().
HogFeatures hog_describe(const Hog *hog, const AssayTensor *image, Border border, AssayPoint first,
                         AssayPair count, bool with_errors);

void hog_free(HogFeatures features);

#endif
