#include "reference/gaussian3x3.h"

#include <math.h>

// The sum is whole and its rounding is prescribed, so there is no error to bound.
double gaussian3x3_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    static const int BINOMIAL[] = {1, 2, 1};
    const ImageFilter *op = args;
    return floor(neighbourhood_sum(&op->src, op->border, at, 3, BINOMIAL, BINOMIAL) / 16);
}
