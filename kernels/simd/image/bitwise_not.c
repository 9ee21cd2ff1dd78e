#include "reference/bitwise_not.h"

#include "kernels/simd/image/byte_map.h"

static inline vu8 invert(const void *args, vu8 pixels) {
    (void)args;
    return ~pixels;
}

static void invert_span(const void *args, void *dst, const void *src, int count) {
    map_bytes(dst, src, count, invert, args);
}

static void run(const AssayCall *call) {
    const BitwiseNot *op = call->args;
    assay_map(call, &op->dst, &op->src, invert_span);
}

ASSAY_KERNELS({"BitwiseNot", BACKEND, "default", .run = run, .tile = {U8_LANES}})
