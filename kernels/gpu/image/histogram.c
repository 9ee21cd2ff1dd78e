// Each group counts in local memory, and writes its counts as a row of `partials`.
#include "kernels/gpu/image/histogram.h"

void gpu_from_histogram(AssayCall *call, AssayLaunch finish, const AssayTensor *image) {
    const Reduction reduction = gpu_reduction(call, image);
    const AssayTensor *partials =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){HISTOGRAM_LEVELS, reduction.groups, 1, 1});
    const AssayLaunch count = {.source = "count_levels",
                               .entry = "count_levels",
                               .uses = "pieces",
                               .args = {assay_output("partials", partials)}};
    gpu_launch_reduction(call, count, image);
    finish.source = "histogram";
    finish.local[0] = reduction.group;
    assay_add_arg(&finish, assay_input("partials", partials));
    assay_add_arg(&finish, assay_int("groups", reduction.groups));
    assay_gpu_launch(call, &finish);
}

static void plan(AssayCall *call) {
    const Histogram *op = call->args;
    const AssayLaunch fill = {.entry = "fill_bins",
                              .args = {assay_output("dst", &op->dst), assay_int("bins", op->bins),
                                       assay_int("offset", op->offset),
                                       assay_int("range", op->range)}};
    gpu_from_histogram(call, fill, &op->src);
}

ASSAY_KERNELS({"Histogram", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
