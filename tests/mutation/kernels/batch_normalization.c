// Channels come first in memory, so each row is one pixel.
#include <math.h>
#include <stddef.h>

enum { NONE, RELU, BOUNDED_RELU, LU_BOUNDED_RELU, LEAKY_RELU };

void batch_normalization(const float *src, ptrdiff_t src_stride, float *dst, ptrdiff_t dst_stride,
                         int channels, int pixels, const float *mean, const float *variance,
                         const float *gamma, const float *beta, float epsilon, int activation,
                         float a, float b) {
    for (int pixel = 0; pixel < pixels; pixel++)
        for (int c = 0; c < channels; c++) {
            const float scale = gamma[c] / sqrtf(variance[c] + epsilon);
            float value = (src[pixel * src_stride + c] - mean[c]) * scale + beta[c];
            if (activation == RELU || activation == BOUNDED_RELU)
                value = fmaxf(value, 0);
            if (activation == LU_BOUNDED_RELU)
                value = fmaxf(value, b);
            if (activation == BOUNDED_RELU || activation == LU_BOUNDED_RELU)
                value = fminf(value, a);
            if (activation == LEAKY_RELU && value < 0)
                value *= a;
            dst[pixel * dst_stride + c] = value;
        }
}
