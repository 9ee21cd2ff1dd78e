// Totals are four numbers: the sum in two parts, then the sum of squares in two parts. For U8 each
// work-item splits its sums at bit 14, so that those of MAX_REDUCTION_ITEMS add up exactly without
// 64-bit integers. For F32 the high parts are 0.
#include "reference/mean_std_dev.h"

#include "kernels/gpu/reduction.h"

static void plan(AssayCall *call) {
    const MeanStdDev *op = call->args;
    const Reduction reduction = gpu_reduction(call, &op->src);
    const AssayTensor *partials =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){4, reduction.groups, 1, 1});
    const AssayLaunch total = {.source = "mean_std_dev",
                               .entry = "total_pieces",
                               .uses = "pieces",
                               .args = {assay_output("partials", partials)}};
    const AssayLaunch finish = {
        .source = "mean_std_dev",
        .entry = "mean_std_dev",
        .defines = {{"SIZE", assay_types[op->type].size}},
        .args = {assay_input("partials", partials), assay_output("mean", &op->mean),
                 assay_output("stddev", &op->stddev), assay_int("groups", reduction.groups),
                 assay_float("elements", (float)assay_elements(op->shape))},
        .local = {reduction.group}};
    gpu_launch_reduction(call, total, &op->src);
    assay_gpu_launch(call, &finish);
}

ASSAY_KERNELS({"MeanStdDev", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
