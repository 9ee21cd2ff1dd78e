// RowDot with eight partial sums, which a compiler can keep in vector registers.
enum { LANES = 8 };

void row_dot_lanes(int n, int rows, float gain, const float *x, int stride, const float *w,
                   float *y) {
    for (int row = 0; row < rows; row++, x += stride) {
        float sums[LANES] = {0};
        int i = 0;
        for (; i + LANES <= n; i += LANES)
            for (int lane = 0; lane < LANES; lane++)
                sums[lane] += x[i + lane] * w[i + lane];
        float sum = 0;
        for (; i < n; i++)
            sum += x[i] * w[i];
        for (int lane = 0; lane < LANES; lane++)
            sum += sums[lane];
        y[row] = gain * sum;
    }
}
