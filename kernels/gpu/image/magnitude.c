#include "reference/magnitude.h"

#include "kernels/gpu/packets.h"

enum { SPAN = PACKET_BYTES / sizeof(int16_t) };

static void plan(AssayCall *call) {
    const Magnitude *op = call->args;
    const AssayLaunch launch = {.source = "magnitude",
                                .entry = "magnitude",
                                .uses = "packets",
                                .defines = {PACKET_DEFINES(ASSAY_S16)},
                                .args = {packet_output("dst", &op->dst),
                                         packet_input("dx", &op->dx), packet_input("dy", &op->dy),
                                         assay_flag("is_l2", op->norm == MAGNITUDE_L2)}};
    assay_gpu_launch_rows(call, &launch, op->shape, SPAN);
}

ASSAY_KERNELS({"Magnitude", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
