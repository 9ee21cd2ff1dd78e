// The extreme of 3x3 pixels, for Dilate and Erode.
#ifndef ASSAY_KERNELS_SIMD_MORPHOLOGY_H
#define ASSAY_KERNELS_SIMD_MORPHOLOGY_H

#include "kernels/simd/filter.h"

typedef vu8 Extreme(vu8 a, vu8 b);

SPECIALISED vu8 column_extreme(const FilterRow *row, ptrdiff_t x, Extreme *extreme) {
    const vu8 outer = extreme(u8_load(row->src[0] + x), u8_load(row->src[2] + x));
    return extreme(outer, u8_load(row->src[1] + x));
}

// A column's extreme is found once, and serves three pixels.
SPECIALISED void extreme_3x3(FilterRow row, Extreme *extreme) {
    vu8 before = column_extreme(&row, -U8_LANES, extreme);
    vu8 here = column_extreme(&row, 0, extreme);
#pragma GCC unroll 4
    for (ptrdiff_t x = 0; x < row.count; x += U8_LANES) {
        const vu8 after = column_extreme(&row, x + U8_LANES, extreme);
        const vu8 sides =
            extreme(u8_left_neighbours(before, here), u8_right_neighbours(here, after));
        u8_store((uint8_t *)row.dst[0] + x, extreme(sides, here));
        before = here;
        here = after;
    }
}

#endif
