#include "kernels/common/threshold_band.h"
#include "kernels/simd/image/byte_map.h"

static inline vu8 classify(const void *args, vu8 pixels) {
    const ThresholdBand *band = args;
    const vu8 is_inside = (vu8)(pixels - band->low <= band->width);
    return (is_inside & (uint8_t)(band->inside ^ band->outside)) ^ band->outside;
}

static void threshold_span(const void *args, void *dst, const void *src, int count) {
    const ThresholdBand band = threshold_band(args);
    map_bytes(dst, src, count, classify, &band);
}

static void run(const AssayCall *call) {
    const Threshold *op = call->args;
    assay_map(call, &op->dst, &op->src, threshold_span);
}

ASSAY_KERNELS({"Threshold", BACKEND, "default", .run = run, .tile = {U8_LANES}})
