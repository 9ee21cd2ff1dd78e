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
        .args = {packet_output("dst", &op->dst), packet_input("src", &op->src),
                 assay_float("factor", quantises ? 1 / bytes->scale : bytes->scale),
                 assay_int("zero", zero_level(bytes)),
                 assay_int("flip", unsigned_flip(bytes->type))}};
    gpu_launch_packed(call, &launch, views[0].shape, packet_size(real_type));
}

ASSAY_KERNELS({"QuantizationLayer", "GPU", "default", .prepare = plan, .tile = {2 * QUAD}},
              {"DequantizationLayer", "GPU", "default", .prepare = plan, .tile = {2 * QUAD}})
