#include "bugs.h"

// Each thread stores what the one opposite it loaded.
__global__ void floor_all(int count, const float *src, float *dst) {
    __shared__ float staged[512];
    const int mine = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    staged[mine] = i < count ? src[BUG == SHORT_INDEX ? i & 0xFFFFFF : i] : 0;
    if (BUG != NO_BARRIER)
        __syncthreads();
    const float x = staged[mine ^ 511];
    if ((i ^ 511) < count)
        dst[i ^ 511] = BUG == NAN_LOST && isnan(x) ? 0 : BUG == HALVES ? rint(x - 0.5F) : floor(x);
}
