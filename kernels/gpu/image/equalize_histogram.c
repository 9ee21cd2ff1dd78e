#include "reference/equalize_histogram.h"

#include "kernels/gpu/image/byte_map.h"
#include "kernels/gpu/image/histogram.h"

static void plan(AssayCall *call) {
    const EqualizeHistogram *op = call->args;
    const AssayTensor *levels =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){HISTOGRAM_LEVELS, 1, 1, 1});
    const Histogram histogram = {op->shape, .bins = HISTOGRAM_LEVELS, .range = HISTOGRAM_LEVELS,
                                 .src = op->src};
    const AssayTensor *partials = gpu_partial_histograms(call, &histogram);
    const AssayLaunch spread = {.source = "equalize_histogram",
                                .entry = "spread_levels",
                                .args = {assay_output("dst", levels),
                                         assay_input("partials", partials),
                                         assay_int("groups", partials->shape.height),
                                         assay_int("pixels", (int)assay_elements(op->shape))}};
    gpu_launch_groups(call, &spread, 1);
    AssayLaunch launch = byte_map_launch("look_up", &op->dst, &op->src);
    assay_add_arg(&launch, assay_input("table", levels));
    assay_gpu_map(call, &launch, BYTE_MAP_SPAN);
}

ASSAY_KERNELS({"EqualizeHistogram", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
