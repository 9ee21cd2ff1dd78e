// Elements are compared by their rank: an int in the same order, which is 0 for both zeros of F32.
// The minimum is then the maximum of the negated ranks.
//
// The first launch leaves each group's two extremes in `partials`. A launch for each extreme then
// searches again only the pieces of the groups that met it. Those go to another group in each
// round, so that no one group has them all to read in turn.
#include "reference/min_max_location.h"

#include "kernels/gpu/list.h"
#include "kernels/gpu/reduction.h"

static void launch_groups(AssayCall *call, Reduction reduction, AssayLaunch launch) {
    const MinMaxLocation *op = call->args;
    launch.source = "min_max_location";
    launch.uses = "pieces list";
    launch.defines[0] = (AssayDefine){"F32", op->type == ASSAY_F32};
    launch.defines[1] = (AssayDefine){"S16", op->type == ASSAY_S16};
    launch.global[0] = reduction.groups * reduction.group;
    launch.local[0] = reduction.group;
    assay_gpu_launch(call, &launch);
}

static void plan(AssayCall *call) {
    const MinMaxLocation *op = call->args;
    const Reduction reduction = gpu_reduction(call, &op->src);
    const AssayArg partials = assay_arg_tensor(
        assay_gpu_scratch(call, ASSAY_S32, (AssayShape){2, reduction.groups, 1, 1}));
    const AssayArg src = assay_arg_tensor(&op->src);
    const AssayArg shape = assay_arg_shape(reduction.shape);
    const AssayLaunch survey = {.entry = "survey",
                                .args = {partials, src, shape, assay_arg_tensor(&op->min.count),
                                         assay_arg_tensor(&op->max.count)}};
    launch_groups(call, reduction, survey);
    for (int is_max = 0; is_max <= 1; is_max++) {
        const Extreme *extreme = is_max ? &op->max : &op->min;
        const AssayLaunch locate = {
            .entry = "locate",
            .args = {partials, src, shape, assay_arg_tensor(&extreme->value),
                     GPU_LIST_ARGS(&extreme->locations, &extreme->count), assay_arg_int(is_max),
                     assay_arg_int(op->shape.width)}};
        launch_groups(call, reduction, locate);
    }
}

ASSAY_KERNELS({"MinMaxLocation", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
