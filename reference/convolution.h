// Convolution: a U8 image correlated with a mask of S16 weights, whose sides are 3, 5, 7 or 9. The
// sum is divided by Divisor, rounding toward zero, and saturates to the output's type, U8 or S16.
//
// A Separable mask is given as a `row` and a `column`, and is their product. Their weights lie
// within CONVOLUTION_MAX_FACTOR, so that with either kind of mask no sum reaches 2^30.
#ifndef ASSAY_REFERENCE_CONVOLUTION_H
#define ASSAY_REFERENCE_CONVOLUTION_H

#include "reference/border.h"

enum { CONVOLUTION_MAX_SIZE = 9, CONVOLUTION_MAX_FACTOR = 225 };

typedef struct {
    AssayShape shape;
    AssayPair kernel;
    bool separable;
    int divisor;
    AssayType type;
    Border border;
    AssayTensor src, mask, row, column, dst; // `column` is stored as one row too
} Convolution;

double convolution_element(const void *args, int tensor, AssayPoint at);

#endif
