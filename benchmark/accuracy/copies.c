// A loop whose speed depends on where it lies. copies.yaml builds it twice.
#include <math.h>

void round_down(float *dst, const float *src, int count);

void round_down(float *dst, const float *src, int count) {
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
}
