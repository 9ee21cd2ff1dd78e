#include "bugs.h"

__constant__ int SMOOTHING[] = {1, 6, 15, 20, 15, 6, 1};
__constant__ int DERIVATIVE[] = {-1, -4, -5, 0, 5, 4, 1};

__global__ void sobel(int width, int height, const unsigned char *src, int *dx, int *dy) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width)
        return;
    const int bottom = BUG == LOW_IMAGE && y < 3 ? y + 3 : height - 1;
    int2 sums = {0, 0};
    for (int j = 0; j < 7; j++) {
        for (int i = 0; i < 7; i++) {
            const int row = min(max(y + j - 3, 0), bottom);
            const int pixel = src[row * width + min(max(x + i - 3, 0), width - 1)];
            sums.x += DERIVATIVE[i] * SMOOTHING[j] * pixel;
            sums.y += SMOOTHING[i] * DERIVATIVE[j] * pixel;
        }
    }
    dx[y * width + x] = BUG == NARROW_SUM ? (short)sums.x : sums.x;
    dy[y * width + x] = sums.y;
}
