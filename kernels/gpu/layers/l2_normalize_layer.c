// A team sums a line's squares, and reads the line again, from the cache, to scale it.
#include "reference/l2_normalize_layer.h"

#include "kernels/gpu/layers/pool.h"
#include "kernels/gpu/teams.h"

static void plan(AssayCall *call) {
    const L2NormalizeLayer *op = call->args;
    const Lines lines = lines_along(&op->dst, &op->src, l2_stored_axis(op));
    const Teams teams = plan_teams(call, lines);
    const AssayLaunch launch = {.source = "l2_normalize_layer",
                                .entry = "normalize_lines",
                                .uses = LINE_SOURCES,
                                .defines = {PACKET_DEFINES(op->type)},
                                .args = {assay_output("dst", &op->dst),
                                         assay_input("src", &op->src), TEAM_ARGS(teams, lines),
                                         assay_float("epsilon", op->epsilon)}};
    if (gpu_allows_rounds(call, 2.0 * teams.rounds))
        gpu_launch_groups(call, &launch, teams.groups);
}

ASSAY_KERNELS({"L2NormalizeLayer", "GPU", "default", .prepare = plan, .tile = {QUAD * MEMBER_QUADS},
               .block = {QUAD * MEMBER_QUADS * LINE_GROUP}})
