#include "reference/remap.h"

#include "kernels/simd/image/warp.h"

static void remap_rows(const AssayCall *call, AssayRange rows) {
    const Remap *op = call->args;
    for (int y = rows.first; y < rows.end; y++)
        warp_pixels(&op->warp, 0, y, op->warp.shape.width, assay_row(&op->map_x, y),
                    assay_row(&op->map_y, y));
}

static void run(const AssayCall *call) {
    const Remap *op = call->args;
    assay_parallel(call, op->warp.shape.height, remap_rows);
}

ASSAY_KERNELS({"Remap", BACKEND, "default", .run = run, .tile = {U8_LANES, 1},
               .block = {WARP_CHUNK}})
