#include "kernels/simd/image/gaussian.h"

static void blur_5x5(const FilterRow *row) {
    blur(5, *row);
}

static void run(const AssayCall *call) {
    filter_image(call, 5, blur_5x5);
}

ASSAY_KERNELS({"Gaussian5x5", BACKEND, "default", .run = run, FILTER_SIZES})
