#include "reference/floor.h"

#include <assay/kernel.h>

#include <math.h>

static void span(const void *args, void *dst, const void *src, int count) {
    (void)args;
    for (int i = 0; i < count; i++)
        ((float *)dst)[i] = floorf(((const float *)src)[i]);
}

static void run(const AssayCall *call) {
    const Floor *op = call->args;
    assay_map(call, &op->dst, &op->src, span);
}

ASSAY_KERNELS({"Floor", "CPU", "plugged", .run = run, .supports = "DataType == F32"})
