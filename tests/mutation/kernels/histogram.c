// Neighbours are often equal, so they go to two tables, and one count need not wait for the other.
#include <stddef.h>
#include <stdint.h>

void histogram(const uint8_t *src, ptrdiff_t stride, int width, int rows, int bins, int offset,
               int range, uint32_t *dst) {
    uint32_t even[256] = {0};
    uint32_t odd[256] = {0};
    for (int y = 0; y < rows; y++) {
        const uint8_t *row = &src[y * stride];
        for (int x = 0; x + 1 < width; x += 2) {
            even[row[x]]++;
            odd[row[x + 1]]++;
        }
        if (width % 2)
            even[row[width - 1]]++;
    }
    for (int bin = 0; bin < bins; bin++)
        dst[bin] = 0;
    for (int level = offset; level < offset + range && level < 256; level++)
        dst[(level - offset) * bins / range] += even[level] + odd[level];
}
