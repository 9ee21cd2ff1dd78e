// Both rules of Threshold as one test, which the CPU and GPU kernels share.
#ifndef ASSAY_KERNELS_COMMON_THRESHOLD_BAND_H
#define ASSAY_KERNELS_COMMON_THRESHOLD_BAND_H

#include "reference/threshold.h"

// A pixel is inside if pixel - low, wrapped round to a byte, is at most `width`.
typedef struct {
    uint8_t low, width;
    uint8_t inside, outside; // the results
} ThresholdBand;

static inline ThresholdBand threshold_band(const Threshold *op) {
    const int low = op->rule == THRESHOLD_BINARY ? op->threshold + 1 : op->threshold;
    const int high = op->rule == THRESHOLD_BINARY ? UINT8_MAX : op->upper;
    const int inside = low <= high ? op->true_value : op->false_value;
    return (ThresholdBand){(uint8_t)low, (uint8_t)(high - low), (uint8_t)inside,
                           (uint8_t)op->false_value};
}

#endif
