#include "reference/dilate.h"

// The result is one of the pixels, so there is no error to bound.
double dilate_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    return neighbourhood_rank(args, at, 8);
}
