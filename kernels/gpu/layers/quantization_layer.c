// QuantizationLayer and DequantizationLayer. A work-item takes a packet of the reals.
#include "reference/quantization_layer.h"

#include "kernels/common/joined_rows.h"
#include "kernels/common/levels.h"
#include "kernels/gpu/packets.h"

static void plan(AssayCall *call) {
    const QuantizationLayer *op = call->args;
    const bool quantises = is_quantised(op->out_type);
    const AssayTensor *bytes = quantises ? &op->dst : &op->src;
    const AssayType real_type = quantises ? op->type : op->out_type;
    AssayTensor views[] = {op->dst, op->src};
    join_rows(views, ASSAY_COUNT(views), 4);
    const AssayLaunch launch = {
        .source = "quantization_layer",
        .entry = quantises ? "quantise" : "dequantise",
        .uses = "packets",
        .defines = {PACKET_DEFINES(real_type)},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src),
                 assay_arg_shape(views[0].shape),
                 assay_arg_float(quantises ? 1 / bytes->scale : bytes->scale),
                 assay_arg_int(zero_level(bytes)), assay_arg_int(unsigned_flip(bytes->type))}};
    gpu_launch_packed(call, &launch, views[0].shape, packet_size(real_type));
}

ASSAY_KERNELS({"QuantizationLayer", "GPU", "default", .prepare = plan, .tile = {2 * QUAD}},
              {"DequantizationLayer", "GPU", "default", .prepare = plan, .tile = {2 * QUAD}})
