// The function is an argument, so one build serves them all. A quantised input has only 256 values,
// so each work-group makes a table of their results.
#include "reference/activation_layer.h"

#include "kernels/common/joined_rows.h"
#include "kernels/common/levels.h"
#include "kernels/gpu/layer.h"
#include "kernels/gpu/packets.h"

static void plan(AssayCall *call) {
    const ActivationLayer *op = call->args;
    AssayTensor views[] = {op->dst, op->src};
    join_rows(views, ASSAY_COUNT(views), 4);
    const AssayLaunch launch = {
        .source = "activation_layer",
        .entry = "activate_packets",
        .uses = "layer packets",
        .defines = {PACKET_DEFINES(op->type)},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src),
                 assay_arg_shape(views[0].shape), assay_arg_int((int)op->function),
                 arg_ramp(activation_as_fused(op)),
                 arg_four_floats(op->a, op->b, op->src.scale, op->dst.scale),
                 assay_arg_int4(unsigned_flip(op->type), zero_level(&op->src), zero_level(&op->dst),
                                0)}};
    gpu_launch_packed(call, &launch, views[0].shape, packet_size(op->type));
}

ASSAY_KERNELS({"ActivationLayer", "GPU", "default", .prepare = plan, .tile = {PACKET_BYTES}})
