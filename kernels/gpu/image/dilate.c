#include "kernels/gpu/image/filter.h"

static void plan(AssayCall *call) {
    gpu_filter_image(call, "morphology", 1, (AssayDefine){"DILATE", 1});
}

ASSAY_KERNELS({"Dilate", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
