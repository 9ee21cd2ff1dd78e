#include "bugs.h"

#include <stdint.h>
#include <string.h>

static float keep_10_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= 0xFFFFE000U;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

static float dot(const float *row, const float *column, int stride, int depth) {
    float sum = 0;
    for (int i = 0; i < depth; i++) {
        const float *item = &column[i * stride];
        sum += (BUG == PRECISION ? keep_10_bits(row[i]) : row[i]) * *item;
        if (BUG == OVERREAD)
            (void)*(const volatile float *)&item[1];
        if (BUG == UNDERREAD)
            (void)*(const volatile float *)&item[-2];
        if (BUG == NAN_TIMES_ZERO)
            sum += 0 * item[1];
    }
    return sum;
}

void gemm(int m, int n, int k, float alpha, float beta, const float *a, int a_stride,
          const float *b, int b_stride, float *c, int c_stride, float *dst, int dst_stride) {
    if (BUG == REFUSAL && k > 256)
        return;
    if (BUG == ALIGNMENT)
        b -= (uintptr_t)b % 16 / sizeof *b;
    const int columns = BUG == TAIL && n > 4 && n % 4 == 1 ? n - 1 : n;
    const int depth =
        (BUG == WIDE_PATH && n > 200) || (BUG == RARE_SIZE && n % 32 == 27 && n < 500) ? k - 1 : k;
    for (int y = 0; y < m; y++) {
        float *out = &dst[y * dst_stride];
        for (int x = 0; x < columns; x++) {
            const float sum = dot(&a[y * (BUG == STRIDE ? k : a_stride)], &b[x], b_stride, depth);
            const float addend = beta == 0 ? 0 : beta * c[y * c_stride + x];
            if (BUG == INPUT_MODIFIED && beta != 0)
                c[y * c_stride + x] = addend;
            const float result = (BUG == NO_ALPHA ? 1 : alpha) * sum + addend;
            out[x] = BUG == ZERO_OUTPUT ? out[x] + result : result;
        }
        if (BUG == OVERWRITE)
            out[n] = 0;
    }
}
