#include "reference/derivative.h"

// A difference of two pixels is exact, so there is no error to bound.
double derivative_element(const void *args, int tensor, AssayPoint at) {
    static const int SMOOTHING[] = {0, 1, 0};
    return neighbourhood_gradient(args, tensor, at, SMOOTHING);
}
