// A direct convolution, which skips the taps that fall in the padding.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { NONE, RELU, BOUNDED_RELU, LU_BOUNDED_RELU, LEAKY_RELU };

static float activate(float x, int activation, float a, float b) {
    switch (activation) {
    case RELU:
        return fmaxf(x, 0);
    case BOUNDED_RELU:
        return fminf(fmaxf(x, 0), a);
    case LU_BOUNDED_RELU:
        return fminf(fmaxf(x, b), a);
    case LEAKY_RELU:
        return x < 0 ? a * x : x;
    default:
        return x;
    }
}

void convolution(const float *src, ptrdiff_t src_stride, int width, int height, int channels,
                 int batches, const float *weights, int kernel_width, int kernel_height, int step_x,
                 int step_y, int pad_left, int pad_top, int dilation_x, int dilation_y, int groups,
                 bool has_bias, const float *bias, int activation, float a, float b, float *dst,
                 ptrdiff_t dst_stride, int dst_width, int dst_height, int filters) {
    const int depth = channels / groups;
    for (int plane = 0; plane < batches * filters; plane++) {
        const int filter = plane % filters;
        const int first = plane / filters * channels + filter / (filters / groups) * depth;
        const float *taps = &weights[filter * depth * kernel_height * kernel_width];
        for (int y = 0; y < dst_height; y++)
            for (int x = 0; x < dst_width; x++) {
                double sum = has_bias ? bias[filter] : 0;
                for (int j = 0; j < kernel_height; j++) {
                    const int row = y * step_y + j * dilation_y - pad_top;
                    if (row < 0 || row >= height)
                        continue;
                    for (int i = 0; i < kernel_width; i++) {
                        const int column = x * step_x + i * dilation_x - pad_left;
                        if (column < 0 || column >= width)
                            continue;
                        for (int c = 0; c < depth; c++)
                            sum += (double)taps[(c * kernel_height + j) * kernel_width + i] *
                                   src[((first + c) * height + row) * src_stride + column];
                    }
                }
                dst[(plane * dst_height + y) * dst_stride + x] =
                    activate((float)sum, activation, a, b);
            }
    }
}
