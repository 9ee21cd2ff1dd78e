#include "reference/gaussian_pyramid.h"

#include "kernels/gpu/image/pyramid.h"
#include "kernels/gpu/moves/rearrange.h"

// The launch that makes level 1 also copies level 0.
static void plan(AssayCall *call) {
    const GaussianPyramid *op = call->args;
    const AssayTensor *levels = op->dst.levels;
    if (op->levels == 1) {
        gpu_copy_words(call, levels, &op->src);
        return;
    }
    gpu_pyramid_halve(call, &levels[1], &levels[0], &op->src, op->border);
    for (int i = 2; i < op->levels; i++)
        gpu_pyramid_halve(call, &levels[i], NULL, &levels[i - 1], op->border);
}

ASSAY_KERNELS({"GaussianPyramid", "GPU", "default", .prepare = plan,
               .tile = {PYRAMID_SPAN, 2 * FILTER_TILE_HEIGHT}, .block = {PYRAMID_TILE_WIDTH}})
