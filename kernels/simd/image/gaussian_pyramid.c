#include "reference/gaussian_pyramid.h"

#include "kernels/simd/image/pyramid.h"

static void prepare(AssayCall *call) {
    const GaussianPyramid *op = call->args;
    PyramidWork *work = call->state = assay_keep(call, sizeof *work);
    *work = PER_ISA(pyramid_prepare)(call, op->shape.width, op->border);
}

static void copy_span(const void *args, void *dst, const void *src, int count) {
    (void)args;
    memcpy(dst, src, (size_t)count);
}

// Level 0 is copied while its rows are in the cache for level 1.
static void run(const AssayCall *call) {
    const GaussianPyramid *op = call->args;
    const AssayTensor *levels = op->dst.levels;
    if (op->levels == 1)
        assay_map(call, &levels[0], &op->src, copy_span);
    for (int i = 1; i < op->levels; i++) {
        const PyramidLevel level = {.src = i == 1 ? &op->src : &levels[i - 1],
                                    .next = &levels[i],
                                    .copy = i == 1 ? &levels[0] : NULL};
        PER_ISA(pyramid_run)(call, call->state, level);
    }
}

ASSAY_KERNELS({"GaussianPyramid", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES, 2}})
