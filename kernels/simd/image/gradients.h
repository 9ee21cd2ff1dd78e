// The 3x3 gradients of Sobel, Scharr and Derivative, which differ only in their smoothing.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_GRADIENTS_H
#define ASSAY_KERNELS_SIMD_IMAGE_GRADIENTS_H

#include "kernels/simd/image/filter.h"

typedef struct {
    vs16 dx, dy;
} Gradients;

static inline vs16 weighted_step(const uint8_t *from, const uint8_t *to, int8_t weight, int half) {
    return s16_weighted_sum(u8_load(from), (int8_t)-weight, u8_load(to), weight, half);
}

// The two masks share the work on their corners: dx takes the sum of the two diagonal differences,
// and dy takes their difference.
SPECIALISED Gradients gradients_at(const FilterRow *row, ptrdiff_t x, int8_t side, int8_t centre,
                                   int half) {
    const uint8_t *above = row->src[0] + x;
    const uint8_t *level = row->src[1] + x;
    const uint8_t *below = row->src[2] + x;
    const vs16 across = weighted_step(level - 1, level + 1, centre, half);
    const vs16 down = weighted_step(above, below, centre, half);
    if (side == 0)
        return (Gradients){across, down};
    const vs16 falling = weighted_step(above - 1, below + 1, side, half);
    const vs16 rising = weighted_step(below - 1, above + 1, side, half);
    return (Gradients){falling + rising + across, falling - rising + down};
}

// Smooths by (side centre side). The row is a copy, which the stores cannot alias.
SPECIALISED void gradients_3x3(FilterRow row, int8_t side, int8_t centre) {
    assert(row.count % U8_LANES == 0);
    int16_t *dx = row.dst[0];
    int16_t *dy = row.dst[1];
#pragma GCC unroll 2
    for (ptrdiff_t x = 0; x < row.count; x += U8_LANES) {
        const Gradients low = gradients_at(&row, x, side, centre, 0);
        const Gradients high = gradients_at(&row, x, side, centre, 1);
        s16_store_halves(dx + x, low.dx, high.dx);
        s16_store_halves(dy + x, low.dy, high.dy);
    }
}

#endif
