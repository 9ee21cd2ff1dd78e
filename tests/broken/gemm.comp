#version 310 es
#include "bugs.h"

layout(local_size_x = 8, local_size_y = 2) in;
layout(std430, binding = 0) buffer A {
    float a[];
};
layout(std430, binding = 1) buffer B {
    float b[];
};
layout(std430, binding = 2) buffer C {
    float c[];
};
layout(std430, binding = 3) buffer Dst {
    float dst[];
};
uniform int m, n, k;
uniform float alpha, beta;
uniform ivec2 a_at, b_at, c_at, dst_at; // the offset and the stride

void main() {
    int x = int(gl_GlobalInvocationID.x);
    int y = int(gl_GlobalInvocationID.y);
    int place = dst_at.x + y * dst_at.y + x;
    if (BUG == OVERWRITE && x == n && y < m)
        dst[place] = 0.0;
    if (x >= (BUG == TAIL && n > 4 && n % 4 == 1 ? n - 1 : n) || y >= m)
        return;
    int row = a_at.x + y * (BUG == STRIDE ? k : a_at.y);
    int column = (BUG == ALIGNMENT ? b_at.x / 4 * 4 : b_at.x) + x;
    float sum = 0.0;
    for (int i = 0; i < (BUG == WIDE_PATH && n > 200 ? k - 1 : k); i++) {
        float left = a[row + i];
        if (BUG == PRECISION)
            left = uintBitsToFloat(floatBitsToUint(left) & ~0x1FFFu);
        sum += left * b[column + i * b_at.y];
        if (BUG == NAN_TIMES_ZERO)
            sum += float(x / n) * b[column + i * b_at.y + 1];
    }
    float addend = beta == 0.0 ? 0.0 : beta * c[c_at.x + y * c_at.y + x];
    if (BUG == INPUT_MODIFIED && beta != 0.0)
        c[c_at.x + y * c_at.y + x] = addend;
    float result = (BUG == NO_ALPHA ? 1.0 : alpha) * sum + addend;
    dst[place] = BUG == ZERO_OUTPUT ? dst[place] + result : result;
}
