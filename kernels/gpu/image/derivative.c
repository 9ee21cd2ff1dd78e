#include "kernels/gpu/image/filter.h"

static void plan(AssayCall *call) {
    gpu_filter_gradients(call, 0, 1);
}

ASSAY_KERNELS({"Derivative", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
