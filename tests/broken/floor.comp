#version 310 es
#include "bugs.h"

layout(local_size_x = 512) in;
layout(std430, binding = 0) buffer Src {
    float src[];
};
layout(std430, binding = 1) buffer Dst {
    float dst[];
};
uniform int count;
shared float staged[512];

// Each invocation stores what the one opposite it loaded.
void main() {
    int mine = int(gl_LocalInvocationID.x);
    int i = int(gl_GlobalInvocationID.x);
    staged[mine] = i < count ? src[BUG == SHORT_INDEX ? i & 0xFFFFFF : i] : 0.0;
#if BUG != NO_BARRIER
    barrier();
#endif
    float x = staged[mine ^ 511];
    if (BUG == NAN_LOST && isnan(x))
        x = 0.0;
    if ((i ^ 511) < count)
        dst[i ^ 511] = BUG == HALVES ? roundEven(x - 0.5) : floor(x);
}
