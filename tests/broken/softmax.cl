#include "bugs.h"

kernel void softmax(int width, global const float *src, global float *dst) {
    const int start = get_global_id(0) * width;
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
