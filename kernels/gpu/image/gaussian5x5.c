#include "kernels/gpu/image/filter.h"

static void plan(AssayCall *call) {
    gpu_filter_image(call, "gaussian", 2, (AssayDefine){0});
}

ASSAY_KERNELS({"Gaussian5x5", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
