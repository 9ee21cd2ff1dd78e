#include "reference/gaussian_pyramid.h"

#include "kernels/gpu/image/pyramid.h"

enum { COPY_SPAN = 16 };

// The launch that makes level 1 also copies level 0.
static void plan(AssayCall *call) {
    const GaussianPyramid *op = call->args;
    const AssayTensor *levels = op->dst.levels;
    if (op->levels == 1) {
        const AssayLaunch copy = {.source = "copy",
                                  .entry = "copy_rows",
                                  .defines = {{"SIZE", 1}},
                                  .args = {assay_arg_tensor(levels), assay_arg_tensor(&op->src)}};
        assay_gpu_map(call, &copy, COPY_SPAN);
        return;
    }
    gpu_pyramid_halve(call, &levels[1], &levels[0], &op->src, op->border);
    for (int i = 2; i < op->levels; i++)
        gpu_pyramid_halve(call, &levels[i], NULL, &levels[i - 1], op->border);
}

ASSAY_KERNELS({"GaussianPyramid", "GPU", "default", .prepare = plan,
               .tile = {PYRAMID_SPAN, 2 * FILTER_TILE_HEIGHT}, .block = {PYRAMID_TILE_WIDTH}})
