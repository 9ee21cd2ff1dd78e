// Rounds an array down. This file has a bug, for assay-validation to find.
#include <arm_neon.h>

void floor_f32(float *dst, const float *src, int count) {
    int i = 0;
    for (; i + 8 <= count; i += 8) {
        vst1q_f32(dst + i, vrndmq_f32(vld1q_f32(src + i)));
        vst1q_f32(dst + i + 4, vrndmq_f32(vld1q_f32(src + i + 4)));
    }
    for (; i < count - 1; i++)
        dst[i] = __builtin_floorf(src[i]);
}
