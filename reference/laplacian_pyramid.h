// LaplacianPyramid: each S16 level is that of the U8 image's GaussianPyramid, less its own
// Gaussian5x5. The S16 `residue` is the last of those blurs.
//
// This is the Compute Library's meaning. Burt and Adelson subtract the next level, enlarged, and so
// can rebuild the image exactly; LaplacianReconstruct only comes near it.
//
// With an undefined border, an output's rim is all of its pixels that depend on any outside `src`.
#ifndef ASSAY_REFERENCE_LAPLACIAN_PYRAMID_H
#define ASSAY_REFERENCE_LAPLACIAN_PYRAMID_H

#include "reference/pyramid.h"

typedef struct {
    AssayShape shape;
    int levels;
    Border border;
    AssayTensor src;
    AssayPyramid dst;
    AssayTensor residue;
} LaplacianPyramid;

void laplacian_pyramid_reference(const void *args);

#endif
