// WarpAffine: dst(x, y) is src sampled at (a x + b y + c, d x + e y + f), as warp.h describes.
//
// `matrix` is a constant F32 input with the rows (a b c) and (d e f), as in OpenCV with
// WARP_INVERSE_MAP. The Compute Library lists the same numbers by columns: a d b e c f.
//
// A kernel may compute each coordinate in F32, in any order and with or without fused
// multiply-adds. So where a coordinate is within that error of a whole number, NEAREST may take
// either pixel. If F32 holds every partial sum, as for a shift or a quarter turn, there is no such
// freedom.
#ifndef ASSAY_REFERENCE_WARP_AFFINE_H
#define ASSAY_REFERENCE_WARP_AFFINE_H

#include "reference/warp.h"

typedef struct {
    Warp warp;
    float angle; // in degrees, of the matrices that the fixture draws; kernels ignore it
    AssayTensor matrix;
} WarpAffine;

WarpPosition warp_affine_position(const void *args, AssayPoint at);
double warp_affine_element(const void *args, int tensor, AssayPoint at);
double warp_affine_bound(const void *args, const AssayElement *element);

#endif
