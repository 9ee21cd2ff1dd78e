#include "reference/median3x3.h"

// The result is one of the pixels, so there is no error to bound.
double median3x3_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    return neighbourhood_rank(args, at, 4);
}
