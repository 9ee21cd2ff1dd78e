#include "reference/floor.h"

#include <assay/gpu.h>

enum { SPAN = 4 };

static void plan(AssayCall *call) {
    const Floor *op = call->args;
    const AssayLaunch launch = {
        .source = "floor",
        .entry = "floor_rows",
        .args = {assay_output("dst", &op->dst), assay_input("src", &op->src)}};
    assay_gpu_map(call, &launch, SPAN);
}

ASSAY_KERNELS({"Floor", "GPU", "default", .prepare = plan, .tile = {32 * SPAN}})
