// Sums the stored bytes, and brings in the offsets afterwards, as gemmlowp does.
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
    if (value < low)
        return low;
    return value > high ? high : value;
}

// The product's halves round up, and the shift's round away from zero.
static int64_t rescale(int64_t sum, int multiplier, int shift) {
    const int64_t product = (sum * multiplier + (1 << 30)) >> 31;
    const int64_t half = ((int64_t)1 << shift) / 2;
    return product < 0 ? -((half - product) >> shift) : (product + half) >> shift;
}

void gemm_lowp(int m, int n, int k, const uint8_t *a, ptrdiff_t a_stride, int a_offset,
               const uint8_t *b, ptrdiff_t b_stride, int b_offset, bool has_stage, bool has_bias,
               const int32_t *bias, int multiplier, int shift, int dst_offset, int low, int high,
               void *dst, ptrdiff_t dst_stride) {
    int32_t *sums = dst;
    uint8_t *bytes = dst;
    for (int i = 0; i < m; i++) {
        int64_t row_sum = 0;
        for (int p = 0; p < k; p++)
            row_sum += a[i * a_stride + p];
        for (int j = 0; j < n; j++) {
            int64_t sum = (int64_t)k * a_offset * b_offset;
            int64_t column_sum = 0;
            for (int p = 0; p < k; p++) {
                sum += a[i * a_stride + p] * b[p * b_stride + j];
                column_sum += b[p * b_stride + j];
            }
            sum += row_sum * b_offset + column_sum * a_offset;
            if (!has_stage) {
                sums[i * dst_stride + j] = (int32_t)sum;
                continue;
            }
            if (has_bias)
                sum += bias[j];
            const int64_t level = clamp(rescale(sum, multiplier, shift) + dst_offset, low, high);
            bytes[i * dst_stride + j] = (uint8_t)clamp(level, 0, UINT8_MAX);
        }
    }
}
