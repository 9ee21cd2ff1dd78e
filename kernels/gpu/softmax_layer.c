// A team of work-items shares a line, four elements at a time: four in a row, or one from each of
// four lines that lie side by side. Each member keeps its first HELD quads in registers, so a line
// that the team can hold is read once. The rest goes through an online sum, and is read again.
#include "reference/softmax_layer.h"

#include "kernels/softmax_lines.h"

#include <assay/gpu.h>

enum {
    QUAD = 4,
    HELD = 4,
    GROUP = 256,
    SIDE_BY_SIDE = 8,        // quads that neighbouring teams should read together, if there are any
    MAX_GROUPS = 65535,      // in one dimension
    SOFTWARE_ROUNDS = 50000, // llvmpipe ends a shader's loops after 65,535 rounds in all
};

// The least power of two that reaches `wanted`, or else `limit`, which is one too.
static int power_of_two(int wanted, int limit) {
    int power = 1;
    while (power < wanted && power < limit)
        power *= 2;
    return power;
}

static void plan(AssayCall *call) {
    const SoftmaxLayer *op = call->args;
    const AssayGpuInfo info = assay_gpu_info(call);
    const SoftmaxLines lines = softmax_lines(op);
    const int group = info.max_group >= GROUP ? GROUP : GROUP / 2;
    const int quads_across = assay_ceil_div(lines.starts.width, QUAD);
    const int steps = lines.are_rows ? assay_ceil_div(lines.length, QUAD) : lines.length;
    const int team =
        power_of_two(assay_ceil_div(steps, HELD), group / power_of_two(quads_across, SIDE_BY_SIDE));
    if (info.is_gles && info.is_software && steps / team * 2 > SOFTWARE_ROUNDS) {
        assay_skip(call, "the lines are too long for a software shader's loops");
        return;
    }
    const int groups = assay_ceil_div(quads_across * assay_rows(lines.starts), group / team);
    const int layers = assay_ceil_div(groups, MAX_GROUPS);
    const int step_size = lines.are_rows ? QUAD : 1;
    const AssayLaunch launch = {
        .source = "softmax_layer",
        .entry = "softmax_lines",
        .defines = {{"U8", op->type == ASSAY_QASYMM8},
                    {"F16", op->type == ASSAY_F16},
                    {"ROWS", lines.are_rows},
                    {"HELD", HELD},
                    {"TOTAL", op->type == ASSAY_QASYMM8 ? SOFTMAX_LEVELS : 1}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src),
                 assay_arg_shape(lines.starts), assay_arg_int(lines.length),
                 assay_arg_int((int)lines.dst_step * step_size),
                 assay_arg_int((int)lines.src_step * step_size), assay_arg_int(team),
                 assay_arg_float(lines.rate)},
        .global = {assay_ceil_div(groups, layers) * group, layers},
        .local = {group}};
    assay_gpu_launch(call, &launch);
}

ASSAY_KERNELS({"SoftmaxLayer", "GPU", "default", .prepare = plan, .tile = {QUAD * HELD, HELD},
               .block = {QUAD * HELD * GROUP, HELD *GROUP / SIDE_BY_SIDE}})
