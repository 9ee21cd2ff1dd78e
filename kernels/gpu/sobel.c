#include "reference/sobel.h"

#include "kernels/gpu/filter.h"

static void plan(AssayCall *call) {
    const Sobel *op = call->args;
    const AssayLaunch launch = {
        .source = "sobel",
        .entry = "sobel",
        .uses = "sobel_quad",
        .defines = {{"RADIUS", op->size / 2}},
        .args = {assay_arg_tensor(&op->dx), assay_arg_tensor(&op->dy), assay_arg_tensor(&op->src)}};
    gpu_filter_launch(call, &launch, op->shape, op->border);
}

ASSAY_KERNELS({"Sobel", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_TILE_HEIGHT}})
