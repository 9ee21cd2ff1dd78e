#include "reference/erode.h"

// The result is one of the pixels, so there is no error to bound.
double erode_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    return neighbourhood_rank(args, at, 0);
}
