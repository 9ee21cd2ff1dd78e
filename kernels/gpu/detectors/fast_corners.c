// kernels/simd/detectors/fast_corners.c explains how the strength is found.
#include "reference/fast_corners.h"

#include "kernels/gpu/list.h"
#include "kernels/gpu/tiles.h"

static void plan(AssayCall *call) {
    const FastCorners *op = call->args;
    const AssayLaunch launch = {
        .source = "fast_corners",
        .entry = "fast_corners",
        .uses = "list tiles corners",
        .defines = {TILE_DEFINES(call)},
        .args = {LIST_ARGS(&op->corners, &op->count), assay_input("src", &op->src),
                 assay_int("threshold", op->threshold), assay_flag("suppress", op->suppress)}};
    gpu_list_clear(call, &op->count);
    gpu_tiles_launch(call, launch, op->shape);
}

ASSAY_KERNELS({"FastCorners", "GPU", "default", .prepare = plan,
               .tile = {INNER_WIDTH, INNER_HEIGHT}})
