#version 310 es
#include "bugs.h"

layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Src {
    float src[];
};
layout(std430, binding = 1) buffer Dst {
    float dst[];
};
uniform int width;

void main() {
    int start = int(gl_GlobalInvocationID.x) * width;
    float largest = BUG == NO_MAXIMUM || BUG == MAXIMUM_OF_ZERO ? 0.0 : src[start];
    for (int i = start; i < start + width && BUG != NO_MAXIMUM; i++)
        largest = max(largest, src[i]);
    float sum = 0.0;
    for (int i = start; i < start + width; i++) {
        dst[i] = exp(src[i] - largest);
        sum += dst[i];
    }
    for (int i = start; i < start + width; i++)
        dst[i] = (BUG == IN_PLACE ? exp(src[i] - largest) : dst[i]) / sum;
}
