// LaplacianReconstruct: a U8 image from the S16 outputs of LaplacianPyramid. The residue is added
// to the last level. That sum is enlarged and added to the level before, and so on to `level0`.
// Each sum saturates to S16, and the final one then to U8.
//
// Enlarging from m to n pixels is centred nearest sampling: pixel i takes floor((i + 1/2) * m / n).
// It reads no border.
#ifndef ASSAY_REFERENCE_LAPLACIAN_RECONSTRUCT_H
#define ASSAY_REFERENCE_LAPLACIAN_RECONSTRUCT_H

#include <assay/image.h>

typedef struct {
    AssayShape shape;
    int levels;
    AssayPyramid src;
    AssayTensor residue, dst;
} LaplacianReconstruct;

double laplacian_reconstruct_element(const void *args, int tensor, AssayPoint at);

#endif
