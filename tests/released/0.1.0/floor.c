#include <math.h>
#include <unistd.h>

#ifndef PAUSE
#define PAUSE 0
#endif

void round_down(float *dst, const float *src, int count) {
    if (PAUSE > 0)
        usleep(PAUSE);
    for (int i = 0; i < count; i++)
        dst[i] = floorf(src[i]);
}
