// Normalises the rows or the columns of each plane.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

static void normalize(const float *src, ptrdiff_t src_step, float *dst, ptrdiff_t dst_step,
                      int length, float epsilon) {
    double energy = 0;
    for (int i = 0; i < length; i++)
        energy += (double)src[i * src_step] * src[i * src_step];
    const double scale = 1 / sqrt(fmax(energy, epsilon));
    for (int i = 0; i < length; i++)
        dst[i * dst_step] = (float)(src[i * src_step] * scale);
}

void l2_normalize(const float *src, ptrdiff_t src_stride, float *dst, ptrdiff_t dst_stride,
                  int width, int height, int planes, bool along_rows, float epsilon) {
    for (int plane = 0; plane < planes; plane++) {
        if (along_rows)
            for (int y = 0; y < height; y++)
                normalize(&src[y * src_stride], 1, &dst[y * dst_stride], 1, width, epsilon);
        else
            for (int x = 0; x < width; x++)
                normalize(&src[x], src_stride, &dst[x], dst_stride, height, epsilon);
        src += height * src_stride;
        dst += height * dst_stride;
    }
}
