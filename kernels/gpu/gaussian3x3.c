#include "kernels/gpu/filter.h"

static void plan(AssayCall *call) {
    gpu_filter_image(call, "gaussian", (AssayDefine){"RADIUS", 1});
}

ASSAY_KERNELS({"Gaussian3x3", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_TILE_HEIGHT}})
