#include "kernels/common/threshold_band.h"
#include "kernels/gpu/image/byte_map.h"

static void plan(AssayCall *call) {
    const Threshold *op = call->args;
    const ThresholdBand band = threshold_band(op);
    gpu_map_bytes(call, "threshold", &op->dst, &op->src,
                  assay_arg_int4(band.low, band.width, band.inside, band.outside));
}

ASSAY_KERNELS({"Threshold", "GPU", "default", .prepare = plan, .tile = {BYTE_MAP_SPAN}})
