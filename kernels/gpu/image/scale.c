#include "reference/scale.h"

#include "kernels/common/scale_taps.h"
#include "kernels/gpu/groups.h"

#include <string.h>

enum { SPAN = 4, STRIP = 2 };

// Two rows, which run on to a whole span: each output pixel's first tap; and the bits of
// BILINEAR's fraction, or else the count of taps.
static const AssayTensor *tap_table(AssayCall *call, int in, int out) {
    const Scale *op = call->args;
    const int width = assay_round_up(out, SPAN);
    int32_t *table = assay_keep(call, 2 * (size_t)width * sizeof *table);
    for (int i = 0; i < width; i++) {
        const Taps taps = scale_taps(op, in, out, assay_min(i, out - 1));
        table[i] = taps.first;
        table[width + i] = taps.count;
        if (scale_method(op) == SCALE_BILINEAR)
            memcpy(&table[width + i], &taps.fraction, sizeof taps.fraction);
    }
    return assay_gpu_keep(call, ASSAY_S32, (AssayShape){width, 2, 1, 1}, table);
}

// Of a work-item's loops, for AREA. Each row of a window costs two besides those for its pixels.
static double window_rounds(const Scale *op) {
    const int64_t height = assay_ceil_div(op->shape.height, op->out_shape.height) + 2;
    return (double)(scale_largest_window(op) + 2 * height) * assay_min(op->out_shape.width, SPAN);
}

// Three rows, which run on to a whole `span`: the first of two pixels that are both in the plane;
// the bits of the second's weight; and those of their share, of which a constant border has the
// rest.
static const AssayTensor *pair_table(AssayCall *call, int in, int out, int span) {
    const Scale *op = call->args;
    const int width = assay_round_up(out, span);
    int32_t *table = assay_keep(call, 3 * (size_t)width * sizeof *table);
    for (int i = 0; i < width; i++) {
        const Taps taps = scale_taps(op, in, out, assay_min(i, out - 1));
        const bool is_before = taps.first < 0;
        const bool is_after = taps.first == in - 1;
        const float weight = is_before ? 0 : is_after ? 1 : taps.fraction;
        const float share = is_before ? taps.fraction : is_after ? 1 - taps.fraction : 1;
        table[i] = assay_clamp(taps.first, 0, assay_max(in - 2, 0));
        memcpy(&table[width + i], &weight, sizeof weight);
        memcpy(&table[2 * width + i], &share, sizeof share);
    }
    return assay_gpu_keep(call, ASSAY_S32, (AssayShape){width, 3, 1, 1}, table);
}

// Bytes leave little time for each, so a work-item looks up its columns once for a strip of rows.
static void plan_byte_strips(AssayCall *call) {
    const Scale *op = call->args;
    const AssayLaunch launch = {
        .source = "scale_bytes",
        .entry = "scale_bytes",
        .uses = "bilinear",
        .defines = {{"STRIP", STRIP},
                    {"HAS_CONSTANT", op->border.mode == BORDER_CONSTANT},
                    {"IS_WIDE", op->shape.width > 1}},
        .args = {
            assay_output("dst", &op->dst), assay_input("src", &op->src),
            assay_input("columns", pair_table(call, op->shape.width, op->out_shape.width, SPAN)),
            assay_input("rows", pair_table(call, op->shape.height, op->out_shape.height, STRIP)),
            assay_int("below", op->shape.height > 1 ? (int)op->src.stride : 0),
            assay_float("border", (float)op->border.value),
            assay_int("height", op->out_shape.height)}};
    AssayShape strips = op->dst.shape;
    strips.height = assay_ceil_div(strips.height, STRIP);
    assay_gpu_launch_rows(call, &launch, strips, SPAN);
}

static void plan(AssayCall *call) {
    const Scale *op = call->args;
    if (op->type == ASSAY_U8 && scale_method(op) == SCALE_BILINEAR) {
        plan_byte_strips(call);
        return;
    }
    if (scale_method(op) == SCALE_AREA && !gpu_allows_rounds(call, window_rounds(op)))
        return;
    const AssayLaunch launch = {
        .source = "scale",
        .entry = "scale_rows",
        .defines = {{"IS_REAL", assay_types[op->type].is_float},
                    {"NEAREST", SCALE_NEAREST},
                    {"BILINEAR", SCALE_BILINEAR}},
        .args = {assay_output("dst", &op->dst), assay_input("src", &op->src),
                 assay_input("columns", tap_table(call, op->shape.width, op->out_shape.width)),
                 assay_input("rows", tap_table(call, op->shape.height, op->out_shape.height)),
                 assay_int("method", (int)scale_method(op)),
                 assay_flag("has_constant_border", op->border.mode == BORDER_CONSTANT),
                 assay_float("border", (float)op->border.value),
                 assay_shape("src_shape", op->shape)}};
    assay_gpu_launch_rows(call, &launch, op->dst.shape, SPAN);
}

ASSAY_KERNELS({"Scale", "GPU", "default", .prepare = plan, .tile = {32 * SPAN, SPAN}})
