#include "reference/leaky_clamp.h"

#include <assay/kernel.h>

static void span(const void *args, void *dst, const void *src, int count) {
    const LeakyClamp *op = args;
    const float gain = op->gain;
    const float bias = op->bias;
    for (int i = 0; i < count; i++)
        ((float *)dst)[i] = gain * ((const float *)src)[i] + bias;
}

static void run(const AssayCall *call) {
    const LeakyClamp *op = call->args;
    assay_map(call, &op->dst, &op->src, span);
}

ASSAY_KERNELS({
    .op = "LeakyClamp",
    .backend = "CPU",
    .variant = "default",
    .run = run,
    .supports = "DataType == F32",
})
