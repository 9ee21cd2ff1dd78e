#include "reference/bitwise_not.h"

#include "kernels/gpu/image/byte_map.h"

static void plan(AssayCall *call) {
    const BitwiseNot *op = call->args;
    gpu_map_bytes(call, "flip_bits", &op->dst, &op->src, assay_arg_int(UINT8_MAX));
}

ASSAY_KERNELS({"BitwiseNot", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
