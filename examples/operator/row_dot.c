// The meaning of RowDot: each row of x times w, and then times a gain.
void row_dot_c(int n, int rows, float gain, const float *x, const float *w, float *y) {
    for (int row = 0; row < rows; row++) {
        double sum = 0;
        for (int i = 0; i < n; i++)
            sum += (double)x[row * n + i] * w[i];
        y[row] = (float)(gain * sum);
    }
}
