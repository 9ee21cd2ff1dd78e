#include "kernels/simd/image/gradients.h"

static void scharr(const FilterRow *row) {
    gradients_3x3(*row, 3, 10);
}

static void run(const AssayCall *call) {
    filter_gradients(call, scharr);
}

ASSAY_KERNELS({"Scharr", BACKEND, "default", .run = run, FILTER_SIZES})
