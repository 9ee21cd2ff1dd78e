// Positions are doubles, and are divided last, so that a whole one is exact.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const float *pixels;
    ptrdiff_t stride;
    int width, height;
    bool has_constant_border;
    float border;
} Image;

static double pixel_at(const Image *image, int x, int y) {
    const int column = x < 0 ? 0 : x >= image->width ? image->width - 1 : x;
    const int row = y < 0 ? 0 : y >= image->height ? image->height - 1 : y;
    if (image->has_constant_border && (column != x || row != y))
        return image->border;
    return image->pixels[row * image->stride + column];
}

static double mix(double first, double second, double share) {
    return first * (1 - share) + second * share;
}

static double interpolate(const Image *image, double u, double v) {
    const int x = (int)floor(u);
    const int y = (int)floor(v);
    const double upper = mix(pixel_at(image, x, y), pixel_at(image, x + 1, y), u - x);
    const double lower = mix(pixel_at(image, x, y + 1), pixel_at(image, x + 1, y + 1), u - x);
    return mix(upper, lower, v - y);
}

void scale(const float *src, ptrdiff_t src_stride, int width, int height, int planes, float *dst,
           ptrdiff_t dst_stride, int dst_width, int dst_height, bool is_nearest, bool is_centred,
           bool has_constant_border, float border) {
    const double centre = is_centred ? 0.5 : 0;
    for (int plane = 0; plane < planes; plane++) {
        const float *pixels = &src[plane * height * src_stride];
        const Image image = {pixels, src_stride, width, height, has_constant_border, border};
        for (int y = 0; y < dst_height; y++)
            for (int x = 0; x < dst_width; x++) {
                const double u = (x + centre) * width / dst_width;
                const double v = (y + centre) * height / dst_height;
                dst[(plane * dst_height + y) * dst_stride + x] =
                    is_nearest ? pixels[(int)v * src_stride + (int)u]
                               : (float)interpolate(&image, u - centre, v - centre);
            }
    }
}
