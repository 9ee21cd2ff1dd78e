// A window's sum of squares is an L2 pool's total. Where windows span planes, a work-item takes
// several planes in turn, so that it finds most of each window in the nearest cache.
#include "kernels/gpu/pool.h"
#include "kernels/normalization_window.h"

enum { DEPTH = 4 };

static void plan(AssayCall *call) {
    const NormalizationLayer *op = call->args;
    const StoredWindow window = stored_window(op);
    const AssayPoint radii = window.radii;
    const int depth = radii.z > 0 ? DEPTH : 1;
    AssayShape items = window.dst.shape;
    items.channels = assay_ceil_div(items.channels, depth);
    const AssayLaunch launch = {.source = "normalization_layer",
                                .entry = "normalize_windows",
                                .uses = BOX_SOURCES,
                                .defines = {PACKET_DEFINES(op->type), {"ALONG_ROWS", radii.x > 0}},
                                .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src),
                                         assay_arg_shape(items),
                                         assay_arg_int4(radii.x, radii.y, radii.z, depth),
                                         assay_arg_int(window.dst.shape.channels),
                                         arg_four_floats(window.factor, op->kappa, -op->beta, 0)}};
    gpu_launch_boxes(call, &launch, items, op->type, radii.x > 0,
                     (AssayPair){op->size * depth, normalization_terms(op) / op->size});
}

ASSAY_KERNELS({"NormalizationLayer", "GPU", "default", .prepare = plan,
               .tile = {2 * QUAD, 2 * QUAD}})
