#include "kernels/simd/filter.h"

typedef struct {
    vu8 low, middle, high;
} Sorted;

// The compiler drops the comparisons whose results go unused.
SPECIALISED Sorted sort(vu8 a, vu8 b, vu8 c) {
    const vu8 lesser = u8_min(a, b);
    const vu8 greater = u8_max(a, b);
    return (Sorted){u8_min(lesser, c), u8_max(lesser, u8_min(greater, c)), u8_max(greater, c)};
}

SPECIALISED Sorted sort_column(const FilterRow *row, ptrdiff_t x) {
    return sort(u8_load(row->src[0] + x), u8_load(row->src[1] + x), u8_load(row->src[2] + x));
}

SPECIALISED Sorted sort_across(vu8 before, vu8 here, vu8 after) {
    return sort(u8_left_neighbours(before, here), u8_right_neighbours(here, after), here);
}

// Once the columns and then the rows of nine pixels are sorted, their median is that of the
// diagonal from the highest low to the lowest high. A sorted column serves three pixels.
static void median_3x3(const FilterRow *stretch) {
    const FilterRow row = *stretch; // a copy, which the stores cannot alias
    Sorted before = sort_column(&row, -U8_LANES);
    Sorted here = sort_column(&row, 0);
#pragma GCC unroll 4
    for (ptrdiff_t x = 0; x < row.count; x += U8_LANES) {
        const Sorted after = sort_column(&row, x + U8_LANES);
        const vu8 low = sort_across(before.low, here.low, after.low).high;
        const vu8 middle = sort_across(before.middle, here.middle, after.middle).middle;
        const vu8 high = sort_across(before.high, here.high, after.high).low;
        u8_store((uint8_t *)row.dst[0] + x, sort(low, middle, high).middle);
        before = here;
        here = after;
    }
}

static void run(const AssayCall *call) {
    filter_image(call, 3, median_3x3);
}

ASSAY_KERNELS({"Median3x3", BACKEND, "default", .run = run, FILTER_SIZES})
