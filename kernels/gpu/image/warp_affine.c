#include "reference/warp_affine.h"

#include "kernels/gpu/image/warp.h"

// A row of the matrix, as a vector of four.
static AssayArg matrix_row(const WarpAffine *op, int y) {
    AssayArg row = assay_arg_float(0);
    row.count = 4;
    for (int x = 0; x < op->matrix.shape.width; x++)
        row.numbers[x] = assay_get(&op->matrix, (AssayPoint){x, y});
    return row;
}

static void plan(AssayCall *call) {
    const WarpAffine *op = call->args;
    gpu_warp(call, "warp_affine", matrix_row(op, 0), matrix_row(op, 1));
}

ASSAY_KERNELS({"WarpAffine", "GPU", "default", .prepare = plan,
               .tile = {WARP_TILE_WIDTH, WARP_TILE_HEIGHT}})
