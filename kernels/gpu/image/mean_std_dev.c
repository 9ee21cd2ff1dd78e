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
    const AssayLaunch total = {.source = "statistics",
                               .entry = "total_pieces",
                               .uses = "pieces",
                               .defines = {{"F32", op->type == ASSAY_F32}},
                               .args = {assay_arg_tensor(partials), assay_arg_tensor(&op->src),
                                        assay_arg_shape(reduction.shape)},
                               .global = {reduction.groups * reduction.group},
                               .local = {reduction.group}};
    const AssayLaunch finish = {.source = "statistics",
                                .entry = "mean_std_dev",
                                .uses = "pieces",
                                .defines = {{"F32", op->type == ASSAY_F32}},
                                .args = {assay_arg_tensor(partials), assay_arg_tensor(&op->mean),
                                         assay_arg_tensor(&op->stddev),
                                         assay_arg_int(reduction.groups),
                                         assay_arg_float((float)assay_elements(op->shape))},
                                .local = {reduction.group}};
    assay_gpu_launch(call, &total);
    assay_gpu_launch(call, &finish);
}

ASSAY_KERNELS({"MeanStdDev", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
