// Elements are compared by their rank: an int in the same order, which is 0 for both zeros of F32.
// The minimum is then the maximum of the negated ranks.
//
// The first launch leaves each group's two extremes in `partials`. A launch for each extreme then
// searches again only the pieces of the groups that met it. Those go to another group in each
// round, so that no one group has them all to read in turn.
#include "reference/min_max_location.h"

#include "kernels/gpu/list.h"
#include "kernels/gpu/reduction.h"

static void plan(AssayCall *call) {
    const MinMaxLocation *op = call->args;
    const AssayShape extremes = {2, gpu_reduction(call, &op->src).groups, 1, 1};
    const AssayTensor *partials = assay_gpu_scratch(call, ASSAY_S32, extremes);
    const AssayLaunch survey = {
        .source = "min_max_location",
        .entry = "survey",
        .uses = "pieces",
        .args = {assay_viewed(ASSAY_WORDS | ASSAY_PAIRS, assay_output("partials", partials)),
                 assay_output("min_count", &op->min.count),
                 assay_output("max_count", &op->max.count)}};
    gpu_launch_reduction(call, survey, &op->src);
    for (int is_max = 0; is_max <= 1; is_max++) {
        const Extreme *extreme = is_max ? &op->max : &op->min;
        const AssayLaunch locate = {
            .source = "min_max_location",
            .entry = "locate",
            .uses = "pieces list",
            .args = {assay_viewed(ASSAY_WORDS | ASSAY_PAIRS, assay_input("partials", partials)),
                     assay_viewed(ASSAY_WORDS, assay_output("value", &extreme->value)),
                     LIST_ARGS(&extreme->locations, &extreme->count), assay_flag("is_max", is_max),
                     assay_int("width", op->shape.width)}};
        gpu_launch_reduction(call, locate, &op->src);
    }
}

ASSAY_KERNELS({"MinMaxLocation", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
