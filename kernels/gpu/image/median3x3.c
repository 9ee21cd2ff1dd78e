#include "kernels/gpu/image/filter.h"

static void plan(AssayCall *call) {
    gpu_filter_image(call, "median3x3", 1, (AssayDefine){0});
}

ASSAY_KERNELS({"Median3x3", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
