#include "reference/im2col.h"

#include "kernels/gpu/moves/rearrange.h"

// A window is described in the order of the input's memory, in which its channels are one more
// side.
static AssayArg arg_stored(const Im2Col *op, int across, int down, int channels, int last) {
    const AssayPoint at = assay_stored_point(&op->src, (AssayPoint){across, down, channels});
    return assay_arg_int4(at.x, at.y, at.z, last);
}

static void plan(AssayCall *call) {
    const Im2Col *op = call->args;
    const Window w = op->window;
    AssayLaunch launch =
        gpu_gather_launch("im2col", "im2col", &op->dst, &op->src, op->src.zero_point);
    const AssayArg args[] = {
        assay_arg_shape(op->src.shape),
        arg_stored(op, w.kernel.width, w.kernel.height, op->shape.channels, op->places.width),
        arg_stored(op, w.dilation.width, w.dilation.height, 1, 0),
        arg_stored(op, w.pad.left, w.pad.top, 0, 0),
        arg_stored(op, w.stride.width, 0, 0, 0),
        arg_stored(op, 0, w.stride.height, 0, 0)};
    memcpy(launch.args + GATHER_ARGS, args, sizeof args);
    gpu_gather(call, &launch, &op->dst);
}

ASSAY_KERNELS({"Im2Col", "GPU", "default", plan, .tile = {GATHER_SPAN}})
