#include "reference/phase.h"

#include "kernels/gpu/packets.h"

enum { SPAN = PACKET_BYTES / sizeof(int16_t) };

static void plan(AssayCall *call) {
    const Phase *op = call->args;
    const AssayLaunch launch = {.source = "phase",
                                .entry = "phase",
                                .uses = "angles packets",
                                .defines = {PACKET_DEFINES(ASSAY_S16)},
                                .args = {assay_output("dst", &op->dst), packet_input("dx", &op->dx),
                                         packet_input("dy", &op->dy),
                                         assay_flag("is_signed", op->angles == PHASE_SIGNED)}};
    assay_gpu_launch_rows(call, &launch, op->shape, SPAN);
}

ASSAY_KERNELS({"Phase", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
