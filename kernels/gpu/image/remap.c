#include "reference/remap.h"

#include "kernels/gpu/image/warp.h"

static void plan(AssayCall *call) {
    const Remap *op = call->args;
    gpu_warp(call, "remap", assay_input("map_x", &op->map_x), assay_input("map_y", &op->map_y));
}

ASSAY_KERNELS({"Remap", "GPU", "default", .prepare = plan,
               .tile = {WARP_TILE_WIDTH, WARP_TILE_HEIGHT}})
