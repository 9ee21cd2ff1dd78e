// The types are arguments, not defines: a branch that all work-items take together
// costs little beside the memory traffic, and one build then serves every pair of types.
#include "reference/depth_convert_layer.h"

#include <assay/gpu.h>

enum { SPAN = 4 };

static void plan(AssayCall *call) {
    const DepthConvertLayer *op = call->args;
    const AssayLaunch launch = {.source = "depth_convert_layer",
                                .entry = "convert_depth",
                                .defines = {{"F16", 1}},
                                .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src),
                                         assay_arg_int(assay_types[op->out_type].size),
                                         assay_arg_int(assay_types[op->type].size),
                                         assay_arg_int(assay_types[op->type].is_float),
                                         assay_arg_int(op->type == ASSAY_S16),
                                         assay_arg_int(op->shift),
                                         assay_arg_int(op->policy == DEPTH_WRAP)}};
    assay_gpu_map(call, &launch, SPAN);
}

ASSAY_KERNELS({"DepthConvertLayer", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
