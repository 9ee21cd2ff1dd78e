// The minimum-distance suppression of HarrisCorners. It is serial, so every backend runs it on the
// host.
#ifndef ASSAY_KERNELS_COMMON_THINNING_H
#define ASSAY_KERNELS_COMMON_THINNING_H

#include "reference/harris_corners.h"

#include <assay/kernel.h>

enum { THINNING_REACH = HARRIS_MAX_DISTANCE - 1 };

typedef struct {
    // A dense list with room for every candidate, since no two are neighbours.
    AssayTensor corners, count;

    uint64_t *keys, *spare_keys;
    uint64_t *suppressed; // a bit for each pixel that is too near a kept corner
    int pitch;            // in words
    int reach;
    uint64_t disc[THINNING_REACH + 1]; // the mask of each row of a disc, from the centre outwards
} Thinning;

// Candidates are never neighbours, and so lie at least 2 apart.
static inline bool thinning_is_needed(const HarrisCorners *op) {
    return op->min_distance > 2;
}

static inline int thinning_count(const Thinning *thinning) {
    return assay_min(*(const int *)thinning->count.data, thinning->corners.shape.height);
}

Thinning *thinning_prepare(AssayCall *call);

// Leaves in the list only the candidates that are kept, and returns their count.
int thinning_run(const Thinning *thinning, const HarrisCorners *op);

#endif
