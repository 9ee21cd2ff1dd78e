#include "bugs.h"

constant int SMOOTHING[] = {1, 6, 15, 20, 15, 6, 1};
constant int DERIVATIVE[] = {-1, -4, -5, 0, 5, 4, 1};

kernel void sobel(int width, int height, global const uchar *src, global int *dx, global int *dy) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width)
        return;
    const int bottom = BUG == LOW_IMAGE && y < 3 ? y + 3 : height - 1;
    int2 sums = 0;
    for (int j = 0; j < 7; j++)
        for (int i = 0; i < 7; i++)
            sums += (int2)(DERIVATIVE[i] * SMOOTHING[j], SMOOTHING[i] * DERIVATIVE[j]) *
                    (int)src[clamp(y + j - 3, 0, bottom) * width + clamp(x + i - 3, 0, width - 1)];
    dx[y * width + x] = BUG == NARROW_SUM ? (short)sums.x : sums.x;
    dy[y * width + x] = sums.y;
}
