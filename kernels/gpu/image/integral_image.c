// The image is cut into bands of rows. `sum_bands` adds up each column of each band, and
// `stack_bands` replaces those sums with the sums of all the bands above. Then `scan_rows` gives
// each four rows a group, which adds the band's rows down to its own and scans across. So dst, four
// times the size of src, is written once and never read.
#include "reference/integral_image.h"

#include "kernels/gpu/groups.h"

enum { SPAN = 4, BAND = 16, NARROW_GROUP = 8, ROUNDS_PER_SCAN = 2 * BAND + 32 };

static void plan(AssayCall *call) {
    const IntegralImage *op = call->args;
    // On a narrow image, nearly all of a whole group would only wait at its barriers.
    const bool is_narrow = op->shape.width <= SPAN * NARROW_GROUP;
    const int group = assay_gpu_group(call, is_narrow ? NARROW_GROUP : LINE_GROUP);
    AssayShape shape = op->shape;
    shape.height = assay_ceil_div(shape.height, BAND);
    const int rounds = assay_max(3 * shape.height, shape.width / (SPAN * group) * ROUNDS_PER_SCAN);
    if (!gpu_allows_rounds(call, rounds))
        return;
    AssayLaunch launch = {.source = "integral_image",
                          .entry = "sum_bands",
                          .defines = {{"BAND", BAND}},
                          .args = {assay_output("bands", assay_gpu_scratch(call, ASSAY_S32, shape)),
                                   assay_input("src", &op->src), assay_shape("image", op->shape)}};
    assay_gpu_launch_rows(call, &launch, shape, SPAN);

    launch.entry = "stack_bands";
    shape.height = 1;
    assay_gpu_launch_rows(call, &launch, shape, 1);

    launch.entry = "scan_rows";
    assay_add_arg(&launch, assay_output("dst", &op->dst));
    launch.local[0] = launch.global[0] = group;
    const int strips = assay_ceil_div(op->shape.height, SPAN) * assay_planes(op->shape);
    launch.global[2] = assay_ceil_div(strips, MAX_GROUPS);
    launch.global[1] = assay_ceil_div(strips, launch.global[2]);
    assay_gpu_launch(call, &launch);
}

ASSAY_KERNELS({"IntegralImage", "GPU", "default", .prepare = plan, .tile = {SPAN, BAND},
               .block = {SPAN * LINE_GROUP}})
