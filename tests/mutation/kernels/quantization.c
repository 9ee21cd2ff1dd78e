// Saturates while the value is still a float, since a large one has no int to convert to.
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void quantization(const float *src, ptrdiff_t src_stride, uint8_t *dst, ptrdiff_t dst_stride,
                  int width, int rows, float scale, float offset, bool is_signed) {
    const float low = is_signed ? -128 : 0;
    const float high = is_signed ? 127 : 255;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < width; x++) {
            const float level = nearbyintf(src[y * src_stride + x] / scale) + offset;
            dst[y * dst_stride + x] = (uint8_t)(int)fminf(fmaxf(level, low), high);
        }
}
