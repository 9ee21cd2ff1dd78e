// With each column sorted, the median is the middle one of the greatest low, the middle middle and
// the least high. The window slides, so each column is sorted once.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *pixels;
    ptrdiff_t stride;
    int width, height;
    bool has_constant_border;
    int border;
} Image;

typedef struct {
    int low, middle, high;
} Column;

static int min(int a, int b) {
    return a < b ? a : b;
}

static int max(int a, int b) {
    return a > b ? a : b;
}

static int middle_of(int a, int b, int c) {
    return max(min(a, b), min(max(a, b), c));
}

static int pixel_at(const Image *image, int x, int y) {
    const int column = min(max(x, 0), image->width - 1);
    const int row = min(max(y, 0), image->height - 1);
    if (image->has_constant_border && (column != x || row != y))
        return image->border;
    return image->pixels[row * image->stride + column];
}

static Column sorted_column(const Image *image, int x, int y) {
    const int a = pixel_at(image, x, y - 1);
    const int b = pixel_at(image, x, y);
    const int c = pixel_at(image, x, y + 1);
    return (Column){min(min(a, b), c), middle_of(a, b, c), max(max(a, b), c)};
}

void median(const uint8_t *src, ptrdiff_t src_stride, uint8_t *dst, ptrdiff_t dst_stride, int width,
            int height, int planes, bool has_constant_border, int border) {
    for (int plane = 0; plane < planes; plane++) {
        const uint8_t *pixels = &src[plane * height * src_stride];
        const Image image = {pixels, src_stride, width, height, has_constant_border, border};
        for (int y = 0; y < height; y++) {
            Column left = sorted_column(&image, -1, y);
            Column centre = sorted_column(&image, 0, y);
            for (int x = 0; x < width; x++) {
                const Column right = sorted_column(&image, x + 1, y);
                const int low = max(max(left.low, centre.low), right.low);
                const int middle = middle_of(left.middle, centre.middle, right.middle);
                const int high = min(min(left.high, centre.high), right.high);
                dst[(plane * height + y) * dst_stride + x] = (uint8_t)middle_of(low, middle, high);
                left = centre;
                centre = right;
            }
        }
    }
}
