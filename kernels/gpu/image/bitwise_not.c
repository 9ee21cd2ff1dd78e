#include "reference/bitwise_not.h"

#include "kernels/gpu/image/byte_map.h"

static void plan(AssayCall *call) {
    const BitwiseNot *op = call->args;
    const AssayLaunch launch = byte_map_launch("flip_bits", &op->dst, &op->src);
    assay_gpu_map(call, &launch, BYTE_MAP_SPAN);
}

ASSAY_KERNELS({"BitwiseNot", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
