#include "reference/floor.h"

#include "kernels/simd/vector.h"

static inline vf32 floor_vector(const void *args, vf32 x) {
    (void)args;
    return f32_floor(x);
}

static void floor_span(const void *args, void *dst, const void *src, int count) {
    const Floor *op = args;
    map_reals(op->type, dst, src, count, floor_vector, op);
}

static void run(const AssayCall *call) {
    const Floor *op = call->args;
    assay_map(call, &op->dst, &op->src, floor_span);
}

ASSAY_KERNELS({"Floor", BACKEND, "default", .run = run, .tile = {MAP_TILE}})
