#include "kernels/simd/image/ranks.h"

SPECIALISED void least(const Triple rows[4], vu8 results[2]) {
    extremes(rows, results, u8_min);
}

static void task(const AssayCall *call, AssayRange bands) {
    rank_bands(call, bands, least);
}

static void run(const AssayCall *call) {
    ranks_run(call, task);
}

ASSAY_KERNELS({"Erode", BACKEND, "default", .run = run, RANK_FIELDS})
