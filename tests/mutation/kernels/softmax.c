// Three passes over each line. Its maximum is taken off first, so that no exponential overflows.
#include <math.h>

static void softmax_line(const float *src, float *dst, int length, int step, float beta) {
    float largest = -INFINITY;
    for (int i = 0; i < length; i++)
        largest = fmaxf(largest, src[i * step]);
    double sum = 0;
    for (int i = 0; i < length; i++) {
        dst[i * step] = expf(beta * (src[i * step] - largest));
        sum += dst[i * step];
    }
    const float reciprocal = (float)(1 / sum);
    for (int i = 0; i < length; i++)
        dst[i * step] *= reciprocal;
}

void softmax(const float *src, float *dst, int width, int height, int channels, int batches,
             int axis, float beta) {
    const int sizes[] = {width, height, channels, batches};
    int step = 1;
    for (int faster = 0; faster < axis; faster++)
        step *= sizes[faster];
    int slabs = 1;
    for (int slower = axis + 1; slower < 4; slower++)
        slabs *= sizes[slower];
    for (int slab = 0; slab < slabs; slab++)
        for (int line = 0; line < step; line++) {
            const int start = slab * sizes[axis] * step + line;
            softmax_line(&src[start], &dst[start], sizes[axis], step, beta);
        }
}
