// What the filters with a fixed mask share. Each plane of an image is filtered alone.
#ifndef ASSAY_REFERENCE_NEIGHBOURHOOD_H
#define ASSAY_REFERENCE_NEIGHBOURHOOD_H

#include "reference/border.h"

typedef struct {
    AssayShape shape;
    Border border;
    AssayTensor src, dst;
} ImageFilter;

typedef struct {
    AssayShape shape;
    Border border;
    AssayTensor src, dx, dy;
} GradientFilter;

// Places in a GradientFilter's list of tensors.
enum { GRADIENT_SRC, GRADIENT_DX, GRADIENT_DY };

// The pixels round `at`, each weighted by along_x for its column and along_y for its row.
double neighbourhood_sum(const AssayTensor *image, Border border, AssayPoint at, int size,
                         const int *along_x, const int *along_y);

// Of the nine pixels round `at` in rising order, the one at `rank`, from 0 to 8.
double neighbourhood_rank(const ImageFilter *op, AssayPoint at, int rank);

// The next pixel minus the previous one, along x for GRADIENT_DX and along y for GRADIENT_DY,
// summed with three weights along the other axis.
double neighbourhood_gradient(const GradientFilter *op, int tensor, AssayPoint at,
                              const int *smoothing);

#endif
