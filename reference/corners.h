// What FastCorners and HarrisCorners share.
//
// Each takes a U8 image of one plane. `corners` is a list (see assay/list.h) with room for Capacity
// entries, and `count` counts them. An entry is three F32: x, y and strength.
//
// Suppression keeps a pixel whose score is at least that of the four neighbours that come before
// it, row by row, and above that of the four that come after. So a tie goes to the later pixel.
#ifndef ASSAY_REFERENCE_CORNERS_H
#define ASSAY_REFERENCE_CORNERS_H

#include <assay/operator.h>

typedef struct {
    float x, y, strength;
} Corner;

enum { CORNER_X, CORNER_Y, CORNER_STRENGTH, CORNER_COLUMNS };

// Whether a pixel survives non-maximum suppression against the neighbour at (right, down), whose
// score is `rival`.
static inline bool corner_outlasts(double score, double rival, int right, int down) {
    const bool rival_is_later = down > 0 || (down == 0 && right > 0);
    return rival_is_later ? score > rival : score >= rival;
}

#endif
