#version 310 es
#include "bugs.h"

layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Src {
    uint src[];
};
layout(std430, binding = 1) buffer Dx {
    int dx[];
};
layout(std430, binding = 2) buffer Dy {
    int dy[];
};
uniform int width, height;

const int SMOOTHING[7] = int[](1, 6, 15, 20, 15, 6, 1);
const int DERIVATIVE[7] = int[](-1, -4, -5, 0, 5, 4, 1);

int pixel(int index) {
    return int(bitfieldExtract(src[index / 4], index % 4 * 8, 8));
}

void main() {
    int x = int(gl_GlobalInvocationID.x);
    int y = int(gl_GlobalInvocationID.y);
    if (x >= width)
        return;
    int bottom = BUG == LOW_IMAGE && y < 3 ? y + 3 : height - 1;
    ivec2 sums = ivec2(0);
    for (int tap = 0; tap < 49; tap++) {
        int i = tap % 7, j = tap / 7;
        sums += ivec2(DERIVATIVE[i] * SMOOTHING[j], SMOOTHING[i] * DERIVATIVE[j]) *
                pixel(clamp(y + j - 3, 0, bottom) * width + clamp(x + i - 3, 0, width - 1));
    }
    dx[y * width + x] = BUG == NARROW_SUM ? bitfieldExtract(sums.x, 0, 16) : sums.x;
    dy[y * width + x] = sums.y;
}
