// CannyEdge: the edges of a U8 image of one plane, as 255 on a ground of 0. There is no blur first.
//
// 1. The gradients are Sobel's of this Size, not scaled.
// 2. Their magnitude is |dx| + |dy| for the Norm L1. For L2 it is sqrt(dx^2 + dy^2), rounded to
//    nearest. Their direction is the nearest multiple of 45 degrees.
// 3. A pixel is a ridge if its magnitude is above Low, and above that of both its neighbours in
//    that direction. So a step that falls exactly between two pixels has no ridge.
// 4. A ridge whose magnitude is above High is an edge. So is any ridge with an edge among its eight
//    neighbours, however long the chain.
//
// As in the Compute Library, the border serves twice: for the image, and then for the magnitudes.
// With an undefined border, the outer Size / 2 + 1 pixels have no defined value and join no edges.
#ifndef ASSAY_REFERENCE_CANNY_EDGE_H
#define ASSAY_REFERENCE_CANNY_EDGE_H

#include "reference/border.h"
#include "reference/magnitude.h"

typedef struct {
    AssayShape shape;
    int size;
    MagnitudeNorm norm;
    int low, high;
    Border border;
    AssayTensor src, dst;
} CannyEdge;

static inline int canny_rim(const CannyEdge *op) {
    return border_rim(op->border, op->size / 2 + 1).left;
}

void canny_edge_reference(const void *args);

#endif
