// What Remap and WarpAffine share: each U8 plane is sampled at a position for each output pixel.
//
//   NEAREST   the pixel (floor x, floor y). This is the Compute Library's rule; OpenCV rounds.
//   BILINEAR  interpolated between that pixel and the next, so a whole position falls on a pixel.
//             The result is within 1 of the real value. The Compute Library truncates it.
//
// A position may lie any distance outside, where it meets the border. An output pixel is undefined
// if it gives any weight to an UNDEFINED border, or if its position is NaN or infinite.
#ifndef ASSAY_REFERENCE_WARP_H
#define ASSAY_REFERENCE_WARP_H

#include "reference/border.h"

#include <assay/operator.h>

typedef enum { WARP_NEAREST, WARP_BILINEAR } WarpInterpolation;

// The most pixels along an axis, so that F32 holds the position of each.
enum { WARP_MAX_SIDE = 1 << 24 };

// The first member of either operator's struct.
typedef struct {
    AssayShape shape;
    WarpInterpolation interpolation;
    Border border;
    AssayTensor src, dst;
} Warp;

typedef struct {
    double x, y;
} WarpPosition;

// The value at `position` in the plane of `at`.
double warp_sample(const Warp *warp, AssayPoint at, WarpPosition position);

// The bound for a kernel whose position may be off by up to `drift` along each axis.
double warp_bound(const Warp *warp, const AssayElement *element, WarpPosition position,
                  WarpPosition drift);

#endif
