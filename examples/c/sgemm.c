// c = alpha * a * b + beta * c on column-major matrices, as in BLAS. `a` has m rows and k columns.
#include <stddef.h>

void sgemm(size_t m, size_t n, size_t k, float alpha, const float *restrict a, size_t lda,
           const float *restrict b, size_t ldb, float beta, float *restrict c, size_t ldc) {
    for (size_t j = 0; j < n; j++) {
        float *column = c + j * ldc;
        for (size_t i = 0; i < m; i++)
            column[i] = beta == 0 ? 0 : beta * column[i];
        for (size_t p = 0; p < k; p++) {
            const float factor = alpha * b[p + j * ldb];
            for (size_t i = 0; i < m; i++)
                column[i] += factor * a[i + p * lda];
        }
    }
}
