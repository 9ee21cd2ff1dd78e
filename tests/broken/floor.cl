#include "bugs.h"

// Each work-item stores what the one opposite it loaded.
kernel void floor_all(int count, global const float *src, global float *dst) {
    local float staged[512];
    const int mine = get_local_id(0);
    const int i = get_global_id(0);
    staged[mine] = i < count ? src[BUG == SHORT_INDEX ? i & 0xFFFFFF : i] : 0;
    if (BUG != NO_BARRIER)
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    const float x = staged[mine ^ 511];
    if ((i ^ 511) < count)
        dst[i ^ 511] = BUG == NAN_LOST && isnan(x) ? 0 : BUG == HALVES ? rint(x - 0.5F) : floor(x);
}
