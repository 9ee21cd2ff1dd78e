#include "reference/leaky_clamp.h"

#include "kernels/simd/vector.h"

static inline vf32 apply(const void *args, vf32 x) {
    const LeakyClamp *op = args;
    return f32_fma(x, f32_splat(op->gain), f32_splat(op->bias));
}

static void span(const void *args, void *dst, const void *src, int count) {
    // A copy cannot alias dst, so the parameters stay in registers.
    const LeakyClamp *shared = args;
    const LeakyClamp op = *shared;
    map_reals(op.type, dst, src, count, apply, &op);
}

static void run(const AssayCall *call) {
    const LeakyClamp *op = call->args;
    assay_map(call, &op->dst, &op->src, span);
}

ASSAY_KERNELS({
    .op = "LeakyClamp",
    .backend = BACKEND,
    .variant = "default",
    .run = run,
    .tile = {MAP_TILE},
})
