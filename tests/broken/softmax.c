#include "bugs.h"

#include <math.h>

void softmax(int width, int rows, const float *src, float *dst) {
    for (int start = 0; start < rows * width; start += width) {
        float largest = BUG == NO_MAXIMUM || BUG == MAXIMUM_OF_ZERO ? 0 : -INFINITY;
        for (int i = start; i < start + width && BUG != NO_MAXIMUM; i++)
            largest = fmaxf(largest, src[i]);
        float sum = 0;
        for (int i = start; i < start + width; i++) {
            dst[i] = expf(src[i] - largest);
            sum += dst[i];
        }
        for (int i = start; i < start + width; i++)
            dst[i] = (BUG == IN_PLACE ? expf(src[i] - largest) : dst[i]) / sum;
    }
}
