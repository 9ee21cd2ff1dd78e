#include "kernels/gpu/image/filter.h"

static void plan(AssayCall *call) {
    gpu_filter_gradients(call, 3, 10);
}

ASSAY_KERNELS({"Scharr", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
