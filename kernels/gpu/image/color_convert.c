#include "reference/color_convert.h"

#include "kernels/gpu/packets.h"

// A work-item takes four columns of two rows. GLES writes whole words, so for IYUV, whose planes
// of U and V have a byte for two columns, it takes eight.
enum { SPAN = 4, WIDE_SPAN = 8 };

// Formats are arguments, so that one build serves all pairs. Branching on them takes longer than
// the memory traffic, so an image of this many pixels gets a build for its own pair.
enum { MANY_PIXELS = 1 << 17, ANY_FORMAT = -1 };

// The first plane stands in for one that the format lacks, and is then not used.
static const AssayTensor *plane(const AssayImage *image, int index) {
    return &image->planes[image->planes[index].shape.width ? index : 0];
}

static bool starts_on_words(const AssayImage *image) {
    ptrdiff_t steps = 0;
    for (int i = 0; i < ASSAY_COUNT(image->planes); i++)
        steps |= image->planes[i].offset | image->planes[i].stride;
    return steps % 4 == 0;
}

static void plan(AssayCall *call) {
    const ColorConvert *op = call->args;
    const bool is_large = assay_elements(op->shape) >= MANY_PIXELS;
    const bool has_bytes = !rows_start_on_words(call);
    const bool in_words = is_large && has_bytes && op->shape.width % SPAN == 0 &&
                          starts_on_words(&op->src) && starts_on_words(&op->dst);
    const AssayLaunch launch = {
        .source = "color_convert",
        .entry = "color_convert",
        .defines = {{"RGB", ASSAY_RGB},
                    {"RGBA", ASSAY_RGBA},
                    {"GREY", ASSAY_GREY},
                    {"YUYV", ASSAY_YUYV},
                    {"UYVY", ASSAY_UYVY},
                    {"NV12", ASSAY_NV12},
                    {"NV21", ASSAY_NV21},
                    {"IYUV", ASSAY_IYUV},
                    {"YUV444", ASSAY_YUV444},
                    {"FROM", is_large ? (int)op->src.format : ANY_FORMAT},
                    {"TO", is_large ? (int)op->dst.format : ANY_FORMAT},
                    {"IN_WORDS", in_words}},
        .args = {packet_output("dst", plane(&op->dst, 0)), assay_output("dst1", plane(&op->dst, 1)),
                 assay_output("dst2", plane(&op->dst, 2)), assay_input("src", plane(&op->src, 0)),
                 assay_input("src1", plane(&op->src, 1)), assay_input("src2", plane(&op->src, 2)),
                 assay_int("src_format", (int)op->src.format),
                 assay_int("dst_format", (int)op->dst.format),
                 assay_int("height", op->shape.height)}};
    const AssayShape strips = {op->shape.width, assay_ceil_div(op->shape.height, 2), 1, 1};
    const bool is_wide = !has_bytes && op->dst.format == ASSAY_IYUV;
    assay_gpu_launch_rows(call, &launch, strips, is_wide ? WIDE_SPAN : SPAN);
}

ASSAY_KERNELS({"ColorConvert", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
