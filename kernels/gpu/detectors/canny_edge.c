// Hysteresis takes two launches, however long the chains. The ridges that are not yet edges are
// marked in dst as faint, and each starts as a tree of its own in `parents`. Trees that touch are
// then joined, and one that touches an edge joins the tree of edges, whose root is no pixel. A
// pixel's parent always has a lower number than itself, so joins in any order leave no cycle.
#include "reference/canny_edge.h"

#include "kernels/gpu/tiles.h"

static void plan(AssayCall *call) {
    const CannyEdge *op = call->args;
    const AssayArg dst = assay_output("dst", &op->dst);
    const AssayArg parents = assay_output("parents", assay_gpu_scratch(call, ASSAY_S32, op->shape));
    const AssayLaunch mark = {
        .source = "canny_edge",
        .entry = "mark_ridges",
        .uses = "tiles sobel_quad",
        .defines = {TILE_DEFINES(call), {"RADIUS", op->size / 2}},
        .args = {dst, parents, assay_input("src", &op->src), gpu_border_arg(op->border),
                 assay_flag("is_l2", op->norm == MAGNITUDE_L2), assay_int("rim", canny_rim(op)),
                 assay_int("low", op->low), assay_int("high", op->high)}};
    const AssayLaunch join = {
        .source = "hysteresis", .entry = "join_ridges", .args = {dst, parents}};
    const AssayLaunch settle = {
        .source = "hysteresis", .entry = "settle_ridges", .args = {dst, parents}};
    gpu_tiles_launch(call, mark, op->shape);
    assay_gpu_launch_rows(call, &join, op->shape, FILTER_SPAN);
    assay_gpu_launch_rows(call, &settle, op->shape, FILTER_SPAN);
}

ASSAY_KERNELS({"CannyEdge", "GPU", "default", .prepare = plan, .tile = {INNER_WIDTH, INNER_HEIGHT}})
