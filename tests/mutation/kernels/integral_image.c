// Each result is the running sum of its row, plus the result above it.
#include <stddef.h>
#include <stdint.h>

void integral_image(const uint8_t *src, ptrdiff_t src_stride, uint32_t *dst, ptrdiff_t dst_stride,
                    int width, int height, int planes) {
    for (int plane = 0; plane < planes; plane++) {
        for (int y = 0; y < height; y++) {
            uint32_t running = 0;
            for (int x = 0; x < width; x++) {
                running += src[y * src_stride + x];
                const uint32_t above = y == 0 ? 0 : dst[(y - 1) * dst_stride + x];
                dst[y * dst_stride + x] = running + above;
            }
        }
        src += height * src_stride;
        dst += height * dst_stride;
    }
}
