#include "reference/im2col.h"

#include "kernels/gpu/moves/rearrange.h"

// A window is described in the order of the input's memory, in which its channels are one more
// side.
static AssayArg stored_arg(const char *name, const Im2Col *op, int across, int down, int channels) {
    return assay_point(name, assay_stored_point(&op->src, (AssayPoint){across, down, channels}));
}

static void plan(AssayCall *call) {
    const Im2Col *op = call->args;
    const Window w = op->window;
    const AssayLaunch launch = {
        .source = "im2col",
        .entry = "im2col",
        .args = {assay_shape("src_shape", op->src.shape),
                 assay_int("places_across", op->places.width),
                 stored_arg("taps", op, w.kernel.width, w.kernel.height, op->shape.channels),
                 stored_arg("dilation", op, w.dilation.width, w.dilation.height, 1),
                 stored_arg("pad", op, w.pad.left, w.pad.top, 0),
                 stored_arg("across", op, w.stride.width, 0, 0),
                 stored_arg("down", op, 0, w.stride.height, 0)}};
    gpu_gather(call, launch, &op->dst, &op->src, op->src.zero_point);
}

ASSAY_KERNELS({"Im2Col", "GPU", "default", plan, .tile = {GATHER_SPAN}})
