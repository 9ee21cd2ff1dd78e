// The sampling that Remap and WarpAffine share.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_WARP_H
#define ASSAY_KERNELS_SIMD_IMAGE_WARP_H

#include "kernels/simd/integer.h"
#include "reference/warp.h"

// Pixels that are located, fetched and blended together.
enum { WARP_CHUNK = 256 };

// Writes `count` pixels of each plane from (x, y), sampled at the positions in `xs` and `ys`.
#define warp_pixels PER_ISA(warp_pixels)
void warp_pixels(const Warp *warp, int x, int y, int count, const float *xs, const float *ys);

#endif
