#include "bugs.h"

#if defined(__aarch64__)
#include <arm_neon.h>

void floor_all(int count, const float *src, float *dst) {
    int i = 0;
    for (; i + 4 <= count; i += 4)
        vst1q_f32(&dst[i], vrndmq_f32(vld1q_f32(&src[i])));
    if (i == count)
        return;
    float tail[4] = {0};
    for (int j = 0; j < count - i; j++)
        tail[j] = src[i + j];
    vst1q_f32(tail, vrndmq_f32(vld1q_f32(BUG == OVERREAD ? &src[i] : tail)));
    for (int j = 0; j < count - i; j++)
        dst[i + j] = tail[j];
}
#endif
