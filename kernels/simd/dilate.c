#include "kernels/simd/morphology.h"

static void dilate(const FilterRow *row) {
    extreme_3x3(*row, u8_max);
}

static void run(const AssayCall *call) {
    filter_image(call, 3, dilate);
}

ASSAY_KERNELS({"Dilate", BACKEND, "default", .run = run, FILTER_SIZES})
