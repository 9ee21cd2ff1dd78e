#include "reference/equalize_histogram.h"

#include "kernels/gpu/image/byte_map.h"
#include "kernels/gpu/image/histogram.h"

static void plan(AssayCall *call) {
    const EqualizeHistogram *op = call->args;
    const AssayTensor *levels =
        assay_gpu_scratch(call, ASSAY_U32, (AssayShape){HISTOGRAM_LEVELS, 1, 1, 1});
    const AssayLaunch spread = {
        .entry = "spread_levels",
        .args = {assay_output("dst", levels), assay_int("pixels", (int)assay_elements(op->shape))}};
    gpu_from_histogram(call, spread, &op->src);
    AssayLaunch launch = byte_map_launch("look_up", &op->dst, &op->src);
    assay_add_arg(&launch, assay_input("table", levels));
    assay_gpu_map(call, &launch, BYTE_MAP_SPAN);
}

ASSAY_KERNELS({"EqualizeHistogram", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
