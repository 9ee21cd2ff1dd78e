// A work-item takes a packet of the wider type.
#include "reference/depth_convert_layer.h"

#include "kernels/gpu/packets.h"

static void plan(AssayCall *call) {
    const DepthConvertLayer *op = call->args;
    const bool wraps = op->policy == DEPTH_WRAP;
    const int views = ASSAY_WORDS | ASSAY_PAIRS | ASSAY_PACKETS;
    const AssayLaunch launch = {.source = "depth_convert_layer",
                                .entry = "convert_depth",
                                .defines = {{"DST_SIZE", assay_types[op->out_type].size},
                                            {"SRC_SIZE", assay_types[op->type].size},
                                            {"IS_REAL", assay_types[op->type].is_float}},
                                .args = {assay_viewed(views, assay_output("dst", &op->dst)),
                                         assay_viewed(views, assay_input("src", &op->src)),
                                         assay_int("sign_bit", op->type == ASSAY_S16 ? 0x8000 : 0),
                                         assay_int("shift", op->shift),
                                         assay_int("lowest", wraps ? INT32_MIN : 0),
                                         assay_int("highest", wraps ? INT32_MAX : UINT8_MAX)}};
    assay_gpu_map(call, &launch, assay_min(packet_size(op->type), packet_size(op->out_type)));
}

ASSAY_KERNELS({"DepthConvertLayer", "GPU", "default", .prepare = plan, .tile = {8 * PACKET_BYTES}})
