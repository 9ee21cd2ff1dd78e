// Clips each window to the padding, which gives its area, and then to the image.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

enum { MAX, AVG, L2 };

static int min(int a, int b) {
    return a < b ? a : b;
}

static int max(int a, int b) {
    return a > b ? a : b;
}

static float pool_box(int pool, const float *box, ptrdiff_t stride, int columns, int rows,
                      int area) {
    float largest = -INFINITY;
    double sum = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            const float value = box[y * stride + x];
            largest = fmaxf(largest, value);
            sum += pool == L2 ? (double)value * value : value;
        }
    if (pool == MAX)
        return largest;
    return (float)(pool == AVG ? sum / area : sqrt(sum / area));
}

void pooling(const float *src, ptrdiff_t src_stride, int width, int height, int planes, int pool,
             bool is_global, bool excludes_padding, int kernel_width, int kernel_height, int step_x,
             int step_y, int pad_left, int pad_right, int pad_top, int pad_bottom, float *dst,
             ptrdiff_t dst_stride, int dst_width, int dst_height) {
    if (is_global) {
        kernel_width = width;
        kernel_height = height;
        pad_left = pad_top = 0;
    }
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; y < dst_height; y++)
            for (int x = 0; x < dst_width; x++) {
                int left = x * step_x - pad_left;
                int top = y * step_y - pad_top;
                const int right = min(left + kernel_width, width + pad_right);
                const int bottom = min(top + kernel_height, height + pad_bottom);
                const int padded_area = (right - left) * (bottom - top);
                left = max(left, 0);
                top = max(top, 0);
                const int columns = min(right, width) - left;
                const int rows = min(bottom, height) - top;
                dst[(plane * dst_height + y) * dst_stride + x] =
                    pool_box(pool, &src[(plane * height + top) * src_stride + left], src_stride,
                             columns, rows, excludes_padding ? columns * rows : padded_area);
            }
}
