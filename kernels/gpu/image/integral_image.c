// The image is cut into bands of rows, and those are gathered into stretches. `sum_bands` adds up
// each column, and notes its sum above each stretch, and from there down to each band. Then
// `scan_bands` gives each band a group, which adds its rows downward and scans them across. So dst,
// four times the size of src, is written once and never read.
#include "reference/integral_image.h"

#include "kernels/gpu/groups.h"

enum { SPAN = 4, BAND = 16, NARROW_GROUP = 8 };
enum { SUMMING_GROUP = 512, STRETCHES = 32 };

static int choose_group(const AssayCall *call, AssayShape image) {
    // On a narrow image, nearly all of a whole group would only wait at its barriers.
    const bool is_narrow = image.width <= SPAN * NARROW_GROUP;
    int group = assay_gpu_group(call, is_narrow ? NARROW_GROUP : LINE_GROUP);
    // A work-item has a word of local memory for each row of the band, and two at most besides.
    while (group > 1 &&
           group * (BAND + 2) * (int)sizeof(uint32_t) > assay_gpu_info(call).local_memory)
        group /= 2;
    return group;
}

static void plan(AssayCall *call) {
    const IntegralImage *op = call->args;
    const int group = choose_group(call, op->shape);
    const int band = assay_min(BAND, group);
    const int summing_group = assay_gpu_group(call, SUMMING_GROUP);
    const int across = assay_max(summing_group / STRETCHES, 1);
    AssayShape bands = op->shape;
    bands.width = assay_round_up(bands.width, SPAN);
    bands.height = assay_ceil_div(bands.height, band);
    AssayShape stretches = bands;
    stretches.height = summing_group / across;
    const int stretch = assay_ceil_div(bands.height, stretches.height);
    const int scans = assay_ceil_div(bands.width, SPAN * group);
    if (!gpu_allows_rounds(call, assay_max(stretch * 3 * band, scans * (6 * band + group / band))))
        return;
    AssayLaunch launch = {
        .source = "integral_image",
        .entry = "sum_bands",
        .uses = "shifted_words",
        .defines = {{"BAND", band}, {"ITEMS_ACROSS", across}},
        .args = {assay_viewed(ASSAY_PACKETS,
                              assay_output("bands", assay_gpu_scratch(call, ASSAY_S32, bands))),
                 assay_viewed(
                     ASSAY_PACKETS,
                     assay_output("stretches", assay_gpu_scratch(call, ASSAY_S32, stretches))),
                 assay_input("src", &op->src), assay_shape("image", op->shape),
                 assay_int("stretch_bands", stretch)},
        .local = {summing_group}};
    gpu_launch_groups(call, &launch,
                      assay_ceil_div(bands.width, SPAN * across) * assay_planes(bands));

    launch.entry = "scan_bands";
    assay_add_arg(&launch, assay_output("dst", &op->dst));
    launch.local[0] = group;
    gpu_launch_groups(call, &launch, assay_rows(bands));
}

ASSAY_KERNELS({"IntegralImage", "GPU", "default", .prepare = plan, .tile = {SPAN, BAND},
               .block = {SPAN * LINE_GROUP}})
