// HarrisCorners: corners.h describes the list and suppression.
//
// 1. The gradients are Sobel's of GradientSize, over 2^(GradientSize - 1) * 255 * BlockSize.
// 2. Over the BlockSize x BlockSize pixels round each, A, B and C sum dx^2, dy^2 and dx * dy. The
//    pixel's strength is A * B - C^2 - Sensitivity * (A + B)^2.
// 3. Pixels whose strength is above Threshold, and that outlast suppression, are candidates.
// 4. From the strongest down, and later pixels first among equals, a candidate is kept unless one
//    already kept lies less than MinDistance from it.
//
// As in the Compute Library, the border serves twice: for the image, and then for the gradients,
// which a constant border sets to BorderValue before scaling. With an undefined border no corner is
// listed whose strength, or whose neighbour's, would depend on it.
#ifndef ASSAY_REFERENCE_HARRIS_CORNERS_H
#define ASSAY_REFERENCE_HARRIS_CORNERS_H

#include "reference/border.h"
#include "reference/corners.h"

enum { HARRIS_MAX_BLOCK = 7, HARRIS_MAX_DISTANCE = 30 };

typedef struct {
    AssayShape shape;
    int gradient_size, block_size;
    float threshold, sensitivity, min_distance;
    int capacity;
    Border border;
    AssayTensor src, corners, count;
} HarrisCorners;

// The factor by which scaling the gradients multiplies a strength.
static inline double harris_factor(const HarrisCorners *op) {
    const double scale = 1.0 / ((UINT8_MAX * op->block_size) << (op->gradient_size - 1));
    return scale * scale * scale * scale;
}

static inline int harris_rim(const HarrisCorners *op) {
    return border_rim(op->border, op->gradient_size / 2 + op->block_size / 2 + 1).left;
}

void harris_corners_list(const void *args, int tensor, AssayList *list);

#endif
