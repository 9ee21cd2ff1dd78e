#include "kernels/simd/image/gaussian.h"

static void blur_3x3(const FilterRow *row) {
    blur(3, *row);
}

static void run(const AssayCall *call) {
    filter_image(call, 3, blur_3x3);
}

ASSAY_KERNELS({"Gaussian3x3", BACKEND, "default", .run = run, FILTER_SIZES})
