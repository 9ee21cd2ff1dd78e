#include "reference/magnitude.h"

#include "kernels/gpu/packets.h"

enum { SPAN = PACKET_BYTES / sizeof(int16_t) };

static void plan(AssayCall *call) {
    const Magnitude *op = call->args;
    const AssayLaunch launch = {.source = "magnitude",
                                .entry = "magnitude",
                                .uses = "packets",
                                .defines = {PACKET_DEFINES(ASSAY_S16)},
                                .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->dx),
                                         assay_arg_tensor(&op->dy),
                                         assay_arg_int(op->norm == MAGNITUDE_L2)}};
    assay_gpu_launch_rows(call, &launch, op->shape, SPAN);
}

ASSAY_KERNELS({"Magnitude", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
