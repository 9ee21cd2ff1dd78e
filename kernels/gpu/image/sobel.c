#include "reference/sobel.h"

#include "kernels/gpu/image/filter.h"

// Gradients of size 7 are S32.
static void plan_wide(AssayCall *call) {
    const Sobel *op = call->args;
    const AssayLaunch launch = {.source = "sobel",
                                .entry = "sobel",
                                .uses = "sobel_quad",
                                .defines = {{"RADIUS", op->size / 2}},
                                .args = {assay_output("dx", &op->dx), assay_output("dy", &op->dy),
                                         assay_input("src", &op->src), gpu_border_arg(op->border)}};
    assay_gpu_launch_rows(call, &launch, op->shape, FILTER_SPAN);
}

static void plan(AssayCall *call) {
    const Sobel *op = call->args;
    if (op->size == 7) {
        plan_wide(call);
        return;
    }
    const AssayLaunch launch = op->size == 3 ? gpu_gradients_launch(&op->dx, &op->dy, 1, 2)
                                             : gpu_gradients_launch(&op->dx, &op->dy, 4, 6);
    gpu_filter_strips(call, &launch, &op->src, op->border, op->size / 2);
}

ASSAY_KERNELS({"Sobel", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
