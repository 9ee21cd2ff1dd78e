#include "gemm.h"

static float clamp(float value, const struct limits *limits) {
    if (value < limits->low)
        return limits->low;
    return value > limits->high ? limits->high : value;
}

void gemm_4x8(int rows, int n, int k, const float *a, ptrdiff_t a_stride, const float *packed,
              float *dst, ptrdiff_t dst_stride, const struct limits *limits) {
    for (int panel = 0; panel < n; panel += TILE_COLUMNS) {
        float sums[TILE_ROWS][TILE_COLUMNS] = {{0}};
        for (int depth = 0; depth < k; depth++, packed += TILE_COLUMNS)
            for (int row = 0; row < rows; row++)
                for (int column = 0; column < TILE_COLUMNS; column++)
                    sums[row][column] += a[row * a_stride + depth] * packed[column];
        for (int row = 0; row < rows; row++)
            for (int column = 0; column < TILE_COLUMNS && panel + column < n; column++)
                dst[row * dst_stride + panel + column] = clamp(sums[row][column], limits);
    }
}
