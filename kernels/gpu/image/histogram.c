// Each group counts in local memory, and writes its counts as a row of `partials`.
#include "kernels/gpu/image/histogram.h"

// Each group leaves a row of counts to add up, so they are few and large. A copy of the counts for
// each bank of local memory keeps neighbouring work-items from meeting in one.
enum { COUNTING_GROUP = 1024, MOST_GROUPS = 512, BANKS = 32 };

// So many bins are a sector of a row.
enum { ADDED_BINS = 8 };

static int count_copies(const AssayCall *call, int group) {
    const AssayGpuInfo info = assay_gpu_info(call);
    const int bytes =
        assay_min(info.local_memory, info.is_gles ? SHADER_UNIT_BYTES / 2 : INT32_MAX);
    const int room = bytes / (HISTOGRAM_LEVELS * (int)sizeof(uint32_t));
    int copies = BANKS;
    while (copies > 1 && copies > assay_min(room, group))
        copies /= 2;
    return copies;
}

const AssayTensor *gpu_partial_histograms(AssayCall *call, const Histogram *op) {
    Reduction reduction = gpu_reduction_in_groups(&op->src, assay_gpu_group(call, COUNTING_GROUP));
    reduction.groups = assay_min(reduction.groups, MOST_GROUPS);
    const AssayTensor *partials =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){op->bins, reduction.groups, 1, 1});
    const AssayLaunch count = {
        .source = "count_levels",
        .entry = "count_levels",
        .uses = "pieces",
        .defines[1] = {"COPIES", count_copies(call, reduction.group)},
        .args = {assay_output("partials", partials), assay_int("bins", op->bins),
                 assay_int("offset", op->offset), assay_int("range", op->range)}};
    gpu_launch_pieces(call, count, &op->src, reduction);
    return partials;
}

static void plan(AssayCall *call) {
    const Histogram *op = call->args;
    const AssayTensor *partials = gpu_partial_histograms(call, op);
    const int columns = assay_min(ADDED_BINS, line_group_size(call));
    const AssayLaunch add = {
        .source = "histogram",
        .entry = "add_rows",
        .defines = {{"COLUMNS", columns}},
        .args = {assay_output("dst", &op->dst), assay_input("partials", partials),
                 assay_int("bins", op->bins), assay_int("groups", partials->shape.height)}};
    gpu_launch_groups(call, &add, assay_ceil_div(op->bins, columns));
}

ASSAY_KERNELS({"Histogram", "GPU", "default", .prepare = plan, .tile = {PIECE_BYTES}})
