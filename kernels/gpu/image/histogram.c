// Each group counts in local memory, and writes its counts as a row of `partials`.
#include "kernels/gpu/image/histogram.h"

void gpu_from_histogram(AssayCall *call, const char *entry, const AssayTensor *dst,
                        const AssayTensor *image, AssayArg setting) {
    const Reduction reduction = gpu_reduction(call, image);
    const AssayTensor *partials =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){HISTOGRAM_LEVELS, reduction.groups, 1, 1});
    const AssayLaunch count = {.source = "statistics",
                               .entry = "count_levels",
                               .uses = "pieces",
                               .args = {assay_arg_tensor(partials), assay_arg_tensor(image),
                                        assay_arg_shape(reduction.shape)},
                               .global = {reduction.groups * reduction.group},
                               .local = {reduction.group}};
    const AssayLaunch finish = {.source = "histogram",
                                .entry = entry,
                                .args = {assay_arg_tensor(dst), assay_arg_tensor(partials),
                                         assay_arg_int(reduction.groups), setting},
                                .local = {reduction.group}};
    assay_gpu_launch(call, &count);
    assay_gpu_launch(call, &finish);
}

static void plan(AssayCall *call) {
    const Histogram *op = call->args;
    gpu_from_histogram(call, "fill_bins", &op->dst, &op->src,
                       assay_arg_int4(op->bins, op->offset, op->range, 0));
}

ASSAY_KERNELS({"Histogram", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
