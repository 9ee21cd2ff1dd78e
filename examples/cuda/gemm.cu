// SGEMM through shared memory: dst = a * b. Each thread sums one element.

struct Strides {
    int a, b, dst;
};

template <int TILE>
__global__ void multiply(int m, int n, int k, const float *a, const float *b, float *dst,
                         Strides strides) {
    __shared__ float a_tile[TILE][TILE];
    __shared__ float b_tile[TILE][TILE];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int column = blockIdx.x * TILE + x;
    const int row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int first = 0; first < k; first += TILE) {
        a_tile[y][x] = row < m && first + x < k ? a[row * strides.a + first + x] : 0;
        b_tile[y][x] = column < n && first + y < k ? b[(first + y) * strides.b + column] : 0;
        __syncthreads();
        for (int i = 0; i < TILE; i++)
            sum += a_tile[y][i] * b_tile[i][x];
        __syncthreads();
    }
    if (row < m && column < n)
        dst[row * strides.dst + column] = sum;
}
