// The small levels would each cost a launch and do little in it. So a launch takes a run of levels:
// a work-item gathers what lies under its pixels in each, and adds from the coarsest.
#include "reference/laplacian_reconstruct.h"

#include <assay/gpu.h>

enum { SPAN = 4, RUN = 4 };

// Adds `base` to the levels from `first` on, as far as one run goes.
static void add_run(AssayCall *call, const AssayTensor *dst, int first, const AssayTensor *base) {
    const LaplacianReconstruct *op = call->args;
    const int count = assay_min(op->levels - first, RUN);
    AssayLaunch launch = {.source = "laplacian_reconstruct",
                          .entry = "add_levels",
                          .defines = {{"IS_IMAGE", dst == &op->dst}},
                          .args = {assay_output("dst", dst), assay_input("base", base),
                                   assay_int("levels", count),
                                   assay_flag("base_is_coarser", base != &op->residue)}};
    static const char *const NAMES[RUN] = {"level0", "level1", "level2", "level3"};
    for (int i = 0; i < RUN; i++)
        assay_add_arg(&launch,
                      assay_input(NAMES[i], &op->src.levels[first + assay_min(i, count - 1)]));
    assay_gpu_launch_rows(call, &launch, dst->shape, SPAN);
}

static void plan(AssayCall *call) {
    const LaplacianReconstruct *op = call->args;
    const AssayTensor *base = &op->residue;
    for (int first = (op->levels - 1) / RUN * RUN; first > 0; first -= RUN) {
        const AssayTensor *sum = assay_gpu_scratch(call, ASSAY_S16, op->src.levels[first].shape);
        add_run(call, sum, first, base);
        base = sum;
    }
    add_run(call, &op->dst, 0, base);
}

ASSAY_KERNELS({"LaplacianReconstruct", "GPU", "default", .prepare = plan, .tile = {SPAN, 8},
               .block = {32 * SPAN}})
