// The image is cut into bands of rows. `sum_bands` adds up each column of each band, and
// `stack_bands` replaces those sums with the sums of all the bands above. Then `scan_rows` gives
// each four rows a group, which adds the band's rows down to its own and scans across. So dst, four
// times the size of src, is written once and never read.
#include "reference/integral_image.h"

#include "kernels/gpu/reduction.h"

enum {
    SPAN = 4,
    BAND = 16,
    MAX_GROUPS = 65535,      // in one dimension
    SOFTWARE_ROUNDS = 50000, // llvmpipe ends a shader's loops after 65,535 rounds in all
    ROUNDS_PER_SCAN = 2 * BAND + 32,
};

static void plan(AssayCall *call) {
    const IntegralImage *op = call->args;
    const AssayGpuInfo info = assay_gpu_info(call);
    const int group = gpu_reduction_group(call);
    AssayShape shape = op->shape;
    shape.height = assay_ceil_div(shape.height, BAND);
    const int rounds = assay_max(3 * shape.height, shape.width / (SPAN * group) * ROUNDS_PER_SCAN);
    if (info.is_gles && info.is_software && rounds > SOFTWARE_ROUNDS) {
        assay_skip(call, "the image is too long for a software shader's loops");
        return;
    }
    AssayLaunch launch = {.source = "integral_image",
                          .entry = "sum_bands",
                          .defines = {{"BAND", BAND}},
                          .args = {assay_arg_tensor(assay_gpu_scratch(call, ASSAY_S32, shape)),
                                   assay_arg_tensor(&op->src), assay_arg_shape(op->shape)}};
    assay_gpu_launch_rows(call, &launch, shape, SPAN);

    launch.entry = "stack_bands";
    shape.height = 1;
    assay_gpu_launch_rows(call, &launch, shape, 1);

    launch.entry = "scan_rows";
    launch.args[3] = assay_arg_tensor(&op->dst);
    launch.local[0] = launch.global[0] = group;
    const int strips = assay_ceil_div(op->shape.height, SPAN) * assay_planes(op->shape);
    launch.global[2] = assay_ceil_div(strips, MAX_GROUPS);
    launch.global[1] = assay_ceil_div(strips, launch.global[2]);
    assay_gpu_launch(call, &launch);
}

ASSAY_KERNELS({"IntegralImage", "GPU", "default", .prepare = plan, .tile = {SPAN, BAND},
               .block = {SPAN * REDUCTION_GROUP}})
