#include "gemm.h"

size_t packed_size(int n, int k) {
    const size_t panels = ((size_t)n + TILE_COLUMNS - 1) / TILE_COLUMNS;
    return panels * TILE_COLUMNS * (size_t)k * sizeof(float);
}

void pack_b(int n, int k, const float *b, ptrdiff_t b_stride, float *packed) {
    for (int panel = 0; panel < n; panel += TILE_COLUMNS)
        for (int row = 0; row < k; row++)
            for (int column = panel; column < panel + TILE_COLUMNS; column++)
                *packed++ = column < n ? b[row * b_stride + column] : 0;
}
