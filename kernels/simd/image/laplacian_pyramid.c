#include "reference/laplacian_pyramid.h"

#include "kernels/simd/image/pyramid.h"

typedef struct {
    PyramidWork work;
    AssayPyramid gaussian;
} Plan;

static void prepare(AssayCall *call) {
    const LaplacianPyramid *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    plan->work = PER_ISA(pyramid_prepare)(call, op->shape.width, op->border);
    plan->gaussian = PER_ISA(pyramid_scratch)(call, op->shape, op->levels);
}

static void run(const AssayCall *call) {
    const LaplacianPyramid *op = call->args;
    const Plan *plan = call->state;
    for (int i = 0; i < op->levels; i++) {
        const bool is_last = i == op->levels - 1;
        const PyramidLevel level = {.src = i == 0 ? &op->src : &plan->gaussian.levels[i],
                                    .next = is_last ? NULL : &plan->gaussian.levels[i + 1],
                                    .detail = &op->dst.levels[i],
                                    .residue = is_last ? &op->residue : NULL};
        PER_ISA(pyramid_run)(call, &plan->work, level);
    }
}

ASSAY_KERNELS({"LaplacianPyramid", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {U8_LANES, 2}})
