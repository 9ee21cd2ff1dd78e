#include "bugs.h"

// Each int2 holds a tensor's offset and its stride.
__global__ void gemm(int m, int n, int k, float alpha, float beta, const float *a, int2 a_at,
                     const float *b, int2 b_at, float *c, int2 c_at, float *dst, int2 dst_at) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    const int out = dst_at.x + y * dst_at.y + x;
    if (BUG == OVERWRITE && x == n && y < m)
        dst[out] = 0;
    if (x >= (BUG == TAIL && n > 4 && n % 4 == 1 ? n - 1 : n) || y >= m)
        return;
    const int row = a_at.x + y * (BUG == STRIDE ? k : a_at.y);
    const int column = (BUG == ALIGNMENT ? b_at.x / 4 * 4 : b_at.x) + x;
    float sum = 0;
    for (int i = 0; i < (BUG == WIDE_PATH && n > 200 ? k - 1 : k); i++) {
        const float left =
            BUG == PRECISION ? __uint_as_float(__float_as_uint(a[row + i]) & ~0x1FFFU) : a[row + i];
        sum += left * b[column + i * b_at.y];
        if (BUG == OVERREAD)
            (void)*(const volatile float *)&b[column + i * b_at.y + 1];
        if (BUG == NAN_TIMES_ZERO)
            sum += (x < 0) * b[column + i * b_at.y + 1];
    }
    const float addend = beta == 0 ? 0 : beta * c[c_at.x + y * c_at.y + x];
    if (BUG == INPUT_MODIFIED && beta != 0)
        c[c_at.x + y * c_at.y + x] = addend;
    const float result = (BUG == NO_ALPHA ? 1 : alpha) * sum + addend;
    dst[out] = BUG == ZERO_OUTPUT ? dst[out] + result : result;
}
