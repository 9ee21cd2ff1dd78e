#include "kernels/common/threshold_band.h"
#include "kernels/gpu/image/byte_map.h"

static void plan(AssayCall *call) {
    const Threshold *op = call->args;
    const ThresholdBand band = threshold_band(op);
    AssayLaunch launch = byte_map_launch("threshold", &op->dst, &op->src);
    assay_add_arg(&launch, assay_int("low", band.low));
    assay_add_arg(&launch, assay_int("width", band.width));
    assay_add_arg(&launch, assay_int("inside", band.inside));
    assay_add_arg(&launch, assay_int("outside", band.outside));
    assay_gpu_map(call, &launch, BYTE_MAP_SPAN);
}

ASSAY_KERNELS({"Threshold", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
