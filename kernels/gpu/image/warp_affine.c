#include "reference/warp_affine.h"

#include "kernels/gpu/image/warp.h"

// A float3.
static AssayArg matrix_row(const char *name, const WarpAffine *op, int y) {
    double row[3] = {0};
    for (int x = 0; x < op->matrix.shape.width; x++)
        row[x] = assay_get(&op->matrix, (AssayPoint){x, y});
    return assay_numbers(name, ASSAY_FLOATING, ASSAY_COUNT(row), row);
}

static void plan(AssayCall *call) {
    const WarpAffine *op = call->args;
    gpu_warp(call, "warp_affine", matrix_row("matrix_x", op, 0), matrix_row("matrix_y", op, 1));
}

ASSAY_KERNELS({"WarpAffine", "GPU", "default", .prepare = plan,
               .tile = {WARP_TILE_WIDTH, WARP_TILE_HEIGHT}})
