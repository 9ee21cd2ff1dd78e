// Moves 32-bit elements in square tiles, so that both sides use whole cache lines.
#include <stddef.h>
#include <stdint.h>

enum { TILE = 16 };

static void transpose_plane(const uint32_t *src, ptrdiff_t src_stride, uint32_t *dst,
                            ptrdiff_t dst_stride, int width, int height) {
    for (int top = 0; top < height; top += TILE)
        for (int left = 0; left < width; left += TILE) {
            const int bottom = top + TILE < height ? top + TILE : height;
            const int right = left + TILE < width ? left + TILE : width;
            for (int y = top; y < bottom; y++)
                for (int x = left; x < right; x++)
                    dst[x * dst_stride + y] = src[y * src_stride + x];
        }
}

void transpose(const uint32_t *src, ptrdiff_t src_stride, ptrdiff_t src_plane_stride, uint32_t *dst,
               ptrdiff_t dst_stride, ptrdiff_t dst_plane_stride, int width, int height,
               int planes) {
    for (int plane = 0; plane < planes; plane++)
        transpose_plane(&src[plane * src_plane_stride], src_stride, &dst[plane * dst_plane_stride],
                        dst_stride, width, height);
}
