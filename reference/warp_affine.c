#include "reference/warp_affine.h"

#include <float.h>
#include <math.h>

// The three terms of a coordinate, which double holds exactly.
typedef struct {
    double across, down, shift;
} Terms;

static Terms terms_of(const WarpAffine *op, int axis, AssayPoint at) {
    const float *row = (const float *)op->matrix.data + axis * op->matrix.stride;
    return (Terms){(double)row[0] * at.x, (double)row[1] * at.y, row[2]};
}

static double total(Terms terms) {
    return terms.across + terms.down + terms.shift;
}

static bool is_whole(double value) {
    return value == floor(value);
}

// The error of a coordinate in F32. If every term is a multiple of the ulp of the sum of their
// magnitudes, so is every partial sum, and nothing is rounded. Otherwise the two products, a sum of
// any two terms and the total are each rounded once. The factor 1.001 covers second-order errors
// and those of double.
static double drift(Terms terms) {
    const double products = fabs(terms.across) + fabs(terms.down);
    int exponent;
    frexp(products + fabs(terms.shift), &exponent);
    const double places = ldexp(1, FLT_MANT_DIG - exponent);
    if (is_whole(terms.across * places) && is_whole(terms.down * places) &&
        is_whole(terms.shift * places))
        return 0;
    const double pair = fmax(fabs(terms.across + terms.down), fmax(fabs(terms.across + terms.shift),
                                                                   fabs(terms.down + terms.shift)));
    return 1.001 * ASSAY_UNIT * (products + pair + fabs(total(terms)));
}

WarpPosition warp_affine_position(const void *args, AssayPoint at) {
    return (WarpPosition){total(terms_of(args, 0, at)), total(terms_of(args, 1, at))};
}

double warp_affine_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const WarpAffine *op = args;
    return warp_sample(&op->warp, at, warp_affine_position(op, at));
}

// In F32 the coordinate may then be infinite or NaN, which has no defined result.
static bool may_overflow(Terms terms) {
    return fabs(terms.across) + fabs(terms.down) + fabs(terms.shift) > (double)FLT_MAX;
}

double warp_affine_bound(const void *args, const AssayElement *element) {
    const WarpAffine *op = args;
    const Terms x = terms_of(op, 0, element->at);
    const Terms y = terms_of(op, 1, element->at);
    if (may_overflow(x) || may_overflow(y))
        return INFINITY;
    return warp_bound(&op->warp, element, (WarpPosition){total(x), total(y)},
                      (WarpPosition){drift(x), drift(y)});
}
