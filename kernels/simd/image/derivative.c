#include "kernels/simd/image/gradients.h"

static void derivative(const FilterRow *row) {
    gradients_3x3(*row, 0, 1);
}

static void run(const AssayCall *call) {
    filter_gradients(call, derivative);
}

ASSAY_KERNELS({"Derivative", BACKEND, "default", .run = run, FILTER_SIZES})
