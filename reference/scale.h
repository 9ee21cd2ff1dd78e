// Scale: resizes each plane to the width and height of OutShape.
//
// Along either axis, with r = in / out taken exactly, output pixel i is:
//
//   NEAREST   the pixel floor((i + 1/2) r), or floor(i r) with TOP_LEFT sampling.
//   BILINEAR  interpolated at (i + 1/2) r - 1/2, or at i r with TOP_LEFT. An integer result is
//             within 1 of the real value.
//   AREA      the plain mean of the pixels floor(c + k), where c = (i + 1/2) r - 1/2 whatever the
//             sampling, k is whole, |k| <= ceil(r / 2) and -1 <= c + k <= in. An integer mean is
//             truncated toward zero. If neither axis shrinks, AREA is NEAREST.
//
// AREA is the Compute Library's. It is not the mean over the pixel's footprint, as OpenCV's is: the
// window is wider, overlaps its neighbours, takes in the border, and weighs all alike. So halving
// averages 3x3 pixels, and an axis that keeps its size while the other shrinks is blurred over 3.
//
// With an UNDEFINED border, an output pixel that gives any weight to the border is undefined.
#ifndef ASSAY_REFERENCE_SCALE_H
#define ASSAY_REFERENCE_SCALE_H

#include "reference/border.h"

#include <assay/operator.h>

typedef enum { SCALE_NEAREST, SCALE_BILINEAR, SCALE_AREA } ScaleInterpolation;
typedef enum { SCALE_CENTER, SCALE_TOP_LEFT } ScaleSampling;

// The most by which AREA may shrink an axis, so that 32 bits hold the sum of a window's side.
enum { SCALE_MAX_AREA_RATIO = 32000 };

typedef struct {
    AssayShape shape, out_shape;
    AssayType type;
    ScaleInterpolation interpolation;
    ScaleSampling sampling;
    Border border;
    AssayTensor src, dst;
} Scale;

// The interpolation that takes effect.
static inline ScaleInterpolation scale_method(const Scale *op) {
    const bool shrinks =
        op->out_shape.width < op->shape.width || op->out_shape.height < op->shape.height;
    return op->interpolation == SCALE_AREA && !shrinks ? SCALE_NEAREST : op->interpolation;
}

// The edge of the output that depends on the border.
AssayPad scale_rim(const Scale *op);

// The share of the input that some output pixel gives weight to.
double scale_share_read(const void *args, const AssayTensor *input);

double scale_element(const void *args, int tensor, AssayPoint at);
double scale_bound(const void *args, const AssayElement *element);

#endif
