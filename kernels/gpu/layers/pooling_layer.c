// A work-item pools a packet of channels in NHWC, and four neighbouring windows in NCHW. A global
// window is shared by a team.
#include "reference/pooling_layer.h"

#include "kernels/common/levels.h"
#include "kernels/gpu/layers/pool.h"
#include "kernels/gpu/teams.h"

#define POOL_ARGS(op)                                                                 \
    assay_int("pool", (int)(op)->pool), assay_int("flip", unsigned_flip((op)->type)), \
        assay_int("zero", zero_level(&(op)->src))

// A plane is one line, or a line for each row if there are gaps between those.
static void plan_global(AssayCall *call) {
    const PoolingLayer *op = call->args;
    const AssaySteps steps = assay_logical_steps(&op->src);
    const int runs = steps.y == steps.x * op->shape.width ? 1 : op->shape.height;
    const Lines lines = {.starts = op->dst.shape,
                         .length = op->shape.width * op->shape.height / runs,
                         .src_step = steps.x,
                         .are_rows = op->layout == ASSAY_NCHW};
    const Teams teams = plan_teams(call, lines);
    const AssayLaunch launch = {.source = "pooling_layer",
                                .entry = "pool_planes",
                                .uses = LINE_SOURCES,
                                .defines = {PACKET_DEFINES(op->type)},
                                .args = {assay_output("dst", &op->dst),
                                         assay_input("src", &op->src), POOL_ARGS(op),
                                         TEAM_ARGS(teams, lines), assay_int("runs", runs),
                                         assay_int("run_pitch", (int)steps.y)}};
    if (gpu_allows_rounds(call, (teams.rounds + 2.0) * runs))
        gpu_launch_groups(call, &launch, teams.groups);
}

static void plan_windows(AssayCall *call) {
    const PoolingLayer *op = call->args;
    const Window window = op->window;
    const bool is_planar = op->layout == ASSAY_NCHW;
    const AssayLaunch launch = {
        .source = "pooling_layer",
        .entry = "pool_windows",
        .uses = BOX_SOURCES,
        .defines = {PACKET_DEFINES(op->type),
                    {"PLANAR", is_planar},
                    {"IS_MAX", op->pool == POOL_MAX}},
        .args = {packet_output("dst", &op->dst), packet_input("src", &op->src), POOL_ARGS(op),
                 assay_flag("excludes_padding", op->excludes_padding),
                 assay_shape("src_shape", op->shape), assay_pair("taps", window.kernel),
                 assay_pair("stride", window.stride),
                 assay_pair("pad_before", (AssayPair){window.pad.left, window.pad.top}),
                 assay_pair("pad_after", (AssayPair){window.pad.right, window.pad.bottom})}};
    const int columns = window.kernel.width + (is_planar ? (QUAD - 1) * window.stride.width : 0);
    gpu_launch_boxes(call, &launch, op->dst.shape, op->type, is_planar,
                     (AssayPair){assay_min(columns, op->shape.width),
                                 assay_min(window.kernel.height, op->shape.height)});
}

static void plan(AssayCall *call) {
    const PoolingLayer *op = call->args;
    if (op->is_global)
        plan_global(call);
    else
        plan_windows(call);
}

ASSAY_KERNELS({"PoolingLayer", "GPU", "default", .prepare = plan, .tile = {2 * QUAD, PACKET_BYTES}})
