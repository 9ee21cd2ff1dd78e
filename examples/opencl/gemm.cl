// A matrix product in two launches. The first transposes `a`, so that the second finds both of its
// operands in rows of the same k.
kernel void transpose(int rows, int columns, global const float *src, global float *dst) {
    const int column = get_global_id(0), row = get_global_id(1);
    dst[column * rows + row] = src[row * columns + column];
}

kernel void multiply(int m, int n, int k, global const float *a_transposed, global const float *b,
                     global float *dst) {
    const int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int i = 0; i < k; i++)
        sum += a_transposed[i * m + row] * b[i * n + column];
    dst[row * n + column] = sum;
}
