// Works on one tile of the result at a time, so that the rows of b that it uses stay in the cache.
#include <stddef.h>

enum { TILE_ROWS = 8, TILE_COLUMNS = 32, BLOCK_DEPTH = 96 };

static int min(int a, int b) {
    return a < b ? a : b;
}

static void add_block(int rows, int columns, int depth, const float *a, ptrdiff_t a_stride,
                      const float *b, ptrdiff_t b_stride, double *sums) {
    for (int i = 0; i < rows; i++)
        for (int p = 0; p < depth; p++) {
            const double factor = a[i * a_stride + p];
            for (int j = 0; j < columns; j++)
                sums[i * TILE_COLUMNS + j] += factor * b[p * b_stride + j];
        }
}

void gemm(int m, int n, int k, int batches, float alpha, const float *a, ptrdiff_t a_stride,
          const float *b, ptrdiff_t b_stride, float beta, const float *c, ptrdiff_t c_stride,
          float *dst, ptrdiff_t dst_stride) {
    for (int batch = 0; batch < batches; batch++)
        for (int top = 0; top < m; top += TILE_ROWS)
            for (int left = 0; left < n; left += TILE_COLUMNS) {
                const int rows = min(TILE_ROWS, m - top);
                const int columns = min(TILE_COLUMNS, n - left);
                const int row = batch * m + top;
                double sums[TILE_ROWS * TILE_COLUMNS] = {0};
                for (int p = 0; p < k; p += BLOCK_DEPTH)
                    add_block(rows, columns, min(BLOCK_DEPTH, k - p), &a[row * a_stride + p],
                              a_stride, &b[(batch * k + p) * b_stride + left], b_stride, sums);
                for (int i = 0; i < rows; i++)
                    for (int j = 0; j < columns; j++) {
                        double result = alpha * sums[i * TILE_COLUMNS + j];
                        if (beta != 0)
                            result += (double)beta * c[(row + i) * c_stride + left + j];
                        dst[(row + i) * dst_stride + left + j] = (float)result;
                    }
            }
}
