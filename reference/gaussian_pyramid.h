// GaussianPyramid: `level0` is a copy of the U8 image `src`. Each further level is the Gaussian5x5
// of the one before, of which every second column and row is kept (see pyramid.h).
//
// With an undefined border, a level's rim is all of its pixels that depend on any outside `src`.
#ifndef ASSAY_REFERENCE_GAUSSIAN_PYRAMID_H
#define ASSAY_REFERENCE_GAUSSIAN_PYRAMID_H

#include "reference/pyramid.h"

typedef struct {
    AssayShape shape;
    int levels;
    Border border;
    AssayTensor src;
    AssayPyramid dst;
} GaussianPyramid;

void gaussian_pyramid_reference(const void *args);

#endif
