// Sizes 3 and 5. Each row of the window is summed both ways before it is weighed.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static const int SMOOTH_3[] = {1, 2, 1};
static const int SLOPE_3[] = {-1, 0, 1};
static const int SMOOTH_5[] = {1, 4, 6, 4, 1};
static const int SLOPE_5[] = {-1, -2, 0, 2, 1};

static int nearest_inside(int place, int size) {
    if (place >= size)
        return size - 1;
    return place < 0 ? 0 : place;
}

void sobel(const uint8_t *src, ptrdiff_t src_stride, int width, int height, int planes, int size,
           bool has_constant_border, int border, int16_t *dx, ptrdiff_t dx_stride, int16_t *dy,
           ptrdiff_t dy_stride) {
    const int *smooth = size == 3 ? SMOOTH_3 : SMOOTH_5;
    const int *slope = size == 3 ? SLOPE_3 : SLOPE_5;
    for (int plane = 0; plane < planes; plane++)
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) {
                int across = 0;
                int down = 0;
                for (int j = 0; j < size; j++) {
                    const int v = y + j - size / 2;
                    const int row = nearest_inside(v, height);
                    int sloped = 0;
                    int smoothed = 0;
                    for (int i = 0; i < size; i++) {
                        const int u = x + i - size / 2;
                        const int column = nearest_inside(u, width);
                        int pixel = src[(plane * height + row) * src_stride + column];
                        if (has_constant_border && (row != v || column != u))
                            pixel = border;
                        sloped += slope[i] * pixel;
                        smoothed += smooth[i] * pixel;
                    }
                    across += smooth[j] * sloped;
                    down += slope[j] * smoothed;
                }
                dx[(plane * height + y) * dx_stride + x] = (int16_t)across;
                dy[(plane * height + y) * dy_stride + x] = (int16_t)down;
            }
}
