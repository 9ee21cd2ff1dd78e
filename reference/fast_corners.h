// FastCorners: the FAST-9 segment test. corners.h describes the list and suppression.
//
// A pixel is a corner if 9 in a row of the 16 pixels on a ring of radius 3 are all more than
// Threshold above it, or all more than Threshold below it. Its strength is the highest threshold at
// which it is still a corner. Suppress compares the strengths of neighbouring corners.
//
// There is no border: the outer 3 pixels hold no corners, and with Suppress the outer 4.
//
// Without suppression, the Compute Library gives every corner a strength of 1.
#ifndef ASSAY_REFERENCE_FAST_CORNERS_H
#define ASSAY_REFERENCE_FAST_CORNERS_H

#include "reference/corners.h"

enum { FAST_RADIUS = 3, FAST_RING = 16, FAST_ARC = 9 };

// Clockwise from the top.
static const int FAST_RING_X[FAST_RING] = {0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
static const int FAST_RING_Y[FAST_RING] = {-3, -3, -2, -1, 0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3};

typedef struct {
    AssayShape shape;
    int threshold;
    bool suppress;
    int capacity;
    AssayTensor src, corners, count;
} FastCorners;

static inline int fast_corners_rim(const FastCorners *op) {
    return FAST_RADIUS + op->suppress;
}

void fast_corners_list(const void *args, int tensor, AssayList *list);

#endif
