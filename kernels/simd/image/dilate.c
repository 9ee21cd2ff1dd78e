#include "kernels/simd/image/ranks.h"

SPECIALISED void greatest(const Triple rows[4], vu8 results[2]) {
    extremes(rows, results, u8_max);
}

static void task(const AssayCall *call, AssayRange bands) {
    rank_bands(call, bands, greatest);
}

static void run(const AssayCall *call) {
    ranks_run(call, task);
}

ASSAY_KERNELS({"Dilate", BACKEND, "default", .run = run, RANK_FIELDS})
