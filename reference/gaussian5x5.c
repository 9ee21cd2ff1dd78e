#include "reference/gaussian5x5.h"

#include <math.h>

// The sum is whole and its rounding is prescribed, so there is no error to bound.
double gaussian5x5_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    static const int BINOMIAL[] = {1, 4, 6, 4, 1};
    const ImageFilter *op = args;
    return floor(neighbourhood_sum(&op->src, op->border, at, 5, BINOMIAL, BINOMIAL) / 256);
}
