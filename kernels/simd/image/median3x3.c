#include "kernels/simd/image/ranks.h"

typedef struct {
    vu8 low, middle, high;
} Sorted;

// The compiler drops the comparisons whose results go unused.
SPECIALISED Sorted sort(vu8 a, vu8 b, vu8 c) {
    const vu8 lesser = u8_min(a, b);
    const vu8 greater = u8_max(a, b);
    return (Sorted){u8_min(lesser, c), u8_max(lesser, u8_min(greater, c)), u8_max(greater, c)};
}

// Once the rows and then the columns of nine pixels are sorted, their median is that of the
// diagonal from the highest low to the lowest high. The compiler sees that the two results share
// the first comparison of each column.
SPECIALISED void medians(const Triple rows[4], vu8 results[2]) {
    Sorted sorted[4];
    for (int i = 0; i < 4; i++)
        sorted[i] = sort(rows[i].left, rows[i].middle, rows[i].right);
    for (int i = 0; i < 2; i++) {
        const Sorted outer = sorted[i ? 3 : 0];
        results[i] = sort(sort(sorted[1].low, sorted[2].low, outer.low).high,
                          sort(sorted[1].middle, sorted[2].middle, outer.middle).middle,
                          sort(sorted[1].high, sorted[2].high, outer.high).low)
                         .middle;
    }
}

static void task(const AssayCall *call, AssayRange bands) {
    rank_bands(call, bands, medians);
}

static void run(const AssayCall *call) {
    ranks_run(call, task);
}

ASSAY_KERNELS({"Median3x3", BACKEND, "default", .run = run, RANK_FIELDS})
