#include "reference/scharr.h"

// The sums are whole and reach 4,080, so there is no error to bound.
double scharr_element(const void *args, int tensor, AssayPoint at) {
    static const int SMOOTHING[] = {3, 10, 3};
    return neighbourhood_gradient(args, tensor, at, SMOOTHING);
}
