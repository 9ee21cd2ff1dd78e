#include "kernels/simd/morphology.h"

static void erode(const FilterRow *row) {
    extreme_3x3(*row, u8_min);
}

static void run(const AssayCall *call) {
    filter_image(call, 3, erode);
}

ASSAY_KERNELS({"Erode", BACKEND, "default", .run = run, FILTER_SIZES})
