#include "reference/color_convert.h"

#include <assay/gpu.h>

// A work-item takes four columns of two rows. GLES writes whole words, so for IYUV, whose planes
// of U and V have a byte for two columns, it takes eight.
enum { SPAN = 4, WIDE_SPAN = 8 };

// The first plane stands in for one that the format lacks, and is then not used.
static AssayArg plane(const AssayImage *image, int index) {
    return assay_arg_tensor(&image->planes[image->planes[index].shape.width ? index : 0]);
}

// Formats are arguments, which every work-item branches on alike, so one build serves all pairs.
static void plan(AssayCall *call) {
    const ColorConvert *op = call->args;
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
                    {"YUV444", ASSAY_YUV444}},
        .args = {plane(&op->dst, 0), plane(&op->dst, 1), plane(&op->dst, 2), plane(&op->src, 0),
                 plane(&op->src, 1), plane(&op->src, 2), assay_arg_int((int)op->src.format),
                 assay_arg_int((int)op->dst.format), assay_arg_int(op->shape.height)}};
    const AssayShape strips = {op->shape.width, assay_ceil_div(op->shape.height, 2), 1, 1};
    const bool is_wide = assay_gpu_info(call).is_gles && op->dst.format == ASSAY_IYUV;
    assay_gpu_launch_rows(call, &launch, strips, is_wide ? WIDE_SPAN : SPAN);
}

ASSAY_KERNELS({"ColorConvert", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
