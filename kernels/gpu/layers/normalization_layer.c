#include "kernels/common/normalization_window.h"
#include "kernels/common/views.h"
#include "kernels/gpu/layers/pool.h"

enum { SHORT_WINDOW = 7, STRIP = 8, DEPTH = 4 };

// Results are x * (factor * squares + kappa) ^ exponent.
static void add_constants(AssayLaunch *launch, const NormalizationLayer *op,
                          const StoredWindow *window) {
    assay_add_arg(launch, assay_float("factor", window->factor));
    assay_add_arg(launch, assay_float("kappa", op->kappa));
    assay_add_arg(launch, assay_float("exponent", -op->beta));
}

static AssayTensor view_planes_as_rows(const AssayTensor *view) {
    const AssayShape was = view->shape;
    return view_strided(view, (AssayShape){was.width, was.channels, was.height, was.batches},
                        view->plane_stride, view->stride, view->batch_stride);
}

// For a short window along one axis, whose squares a work-item keeps in registers.
static void plan_strips(AssayCall *call, StoredWindow window) {
    const NormalizationLayer *op = call->args;
    if (window.radii.z > 0) {
        window.dst = view_planes_as_rows(&window.dst);
        window.src = view_planes_as_rows(&window.src);
        window.radii.y = window.radii.z;
    }
    const int per_word = 4 / assay_types[op->type].size;
    AssayShape strips = window.dst.shape;
    strips.height = assay_ceil_div(strips.height, STRIP);
    AssayLaunch launch = {.source = "normalization_strips",
                          .entry = "normalize_strips",
                          .uses = "packets",
                          .defines = {PACKET_DEFINES(op->type),
                                      {"STRIP", STRIP},
                                      {"ACROSS", window.radii.x},
                                      {"DOWN", window.radii.y}},
                          .args = {assay_output("dst", &window.dst),
                                   assay_input("src", &window.src),
                                   assay_int("height", window.dst.shape.height)}};
    add_constants(&launch, op, &window);
    gpu_launch_packed(call, &launch, strips, per_word);
}

// A window's sum of squares is an L2 pool's total. Where windows span planes, a work-item takes
// several planes in turn, so that it finds most of each window in the nearest cache.
static void plan_boxes(AssayCall *call, StoredWindow window) {
    const NormalizationLayer *op = call->args;
    const AssayPoint radii = window.radii;
    const int depth = radii.z > 0 ? DEPTH : 1;
    AssayShape items = window.dst.shape;
    items.channels = assay_ceil_div(items.channels, depth);
    AssayLaunch launch = {.source = "normalization_layer",
                          .entry = "normalize_windows",
                          .uses = BOX_SOURCES,
                          .defines = {PACKET_DEFINES(op->type), {"ALONG_ROWS", radii.x > 0}},
                          .args = {packet_output("dst", &op->dst), packet_input("src", &op->src),
                                   assay_point("radii", radii), assay_int("depth", depth),
                                   assay_int("planes", window.dst.shape.channels)}};
    add_constants(&launch, op, &window);
    gpu_launch_boxes(call, &launch, items, op->type, radii.x > 0,
                     (AssayPair){op->size * depth, normalization_terms(op) / op->size});
}

static void plan(AssayCall *call) {
    const NormalizationLayer *op = call->args;
    const StoredWindow window = stored_window(op);
    if (op->size <= SHORT_WINDOW && op->norm != NORM_IN_MAP_2D)
        plan_strips(call, window);
    else
        plan_boxes(call, window);
}

ASSAY_KERNELS({"NormalizationLayer", "GPU", "default", .prepare = plan,
               .tile = {2 * QUAD, 2 * QUAD}})
