#include "bugs.h"

#include <math.h>

__global__ void softmax(int width, const float *src, float *dst) {
    const int start = blockIdx.x * width;
    float largest = BUG == NO_MAXIMUM || BUG == MAXIMUM_OF_ZERO ? 0 : -INFINITY;
    for (int i = start; i < (BUG == NO_MAXIMUM ? start : start + width); i++)
        largest = fmax(largest, src[i]);
    float sum = 0;
    for (int i = start; i < start + width; i++) {
        dst[i] = exp(src[i] - largest);
        sum += dst[i];
    }
    for (int i = start; i < start + width; i++)
        dst[i] = (BUG == IN_PLACE ? exp(src[i] - largest) : dst[i]) / sum;
}
