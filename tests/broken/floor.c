#include "bugs.h"

#include <math.h>

void floor_all(int count, const float *src, float *dst) {
    for (int i = 0; i < count; i++) {
        const float x = src[BUG == SHORT_INDEX ? i & 0xFFFFFF : i];
        if (BUG == NAN_LOST && isnan(x))
            dst[i] = 0;
        else
            dst[i] = BUG == HALVES ? rintf(x - 0.5F) : floorf(x);
    }
}
