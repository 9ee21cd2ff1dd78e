// One launch for each level. Its blur gives both the level's detail and the next Gaussian level, or
// for the last level, the residue.
#include "reference/laplacian_pyramid.h"

#include "kernels/gpu/image/pyramid.h"

static void plan(AssayCall *call) {
    const LaplacianPyramid *op = call->args;
    const AssayTensor *src = &op->src;
    for (int i = 0; i < op->levels; i++) {
        const bool is_last = i == op->levels - 1;
        const AssayTensor *next = is_last ? &op->residue : gpu_pyramid_scratch(call, src);
        const AssayLaunch launch = {.source = "pyramid",
                                    .entry = "split",
                                    .defines = {{"IS_LAST", is_last}},
                                    .args = {assay_input("src", src), assay_output("next", next),
                                             assay_output("detail", &op->dst.levels[i]),
                                             gpu_border_arg(op->border)}};
        assay_gpu_launch_rows(call, &launch, src->shape, PYRAMID_SPAN);
        src = next;
    }
}

ASSAY_KERNELS({"LaplacianPyramid", "GPU", "default", .prepare = plan,
               .tile = {PYRAMID_SPAN, FILTER_TILE_HEIGHT}, .block = {PYRAMID_TILE_WIDTH}})
