// Arguments for the functions of layer.cl and layer.comp. A launch gets those with .uses = "layer".
#ifndef ASSAY_KERNELS_GPU_LAYER_H
#define ASSAY_KERNELS_GPU_LAYER_H

#include "reference/quantised.h"

#include <assay/gpu.h>
#include <assay/layout.h>

// For apply_ramp(): a float4.
static inline AssayArg arg_ramp(FusedActivation activation) {
    const Ramp ramp = fused_ramp(activation);
    return (AssayArg){.kind = ASSAY_ARG_NUMBERS,
                      .number_kind = ASSAY_FLOATING,
                      .size = 4,
                      .count = 4,
                      .numbers = {(double)ramp.slope, (double)ramp.low, (double)ramp.high}};
}

// For requantise(): an int4.
static inline AssayArg arg_requantiser(const Requantiser *requantiser) {
    const int limits = requantiser->high * 65536 + (requantiser->low & 0xFFFF);
    return assay_arg_int4(requantiser->multiplier, requantiser->shift, requantiser->offset, limits);
}

// For byte_values(): an int.
static inline AssayArg arg_sign_bit(const AssayTensor *tensor) {
    return assay_arg_int(tensor->type == ASSAY_QASYMM8_SIGNED ? 0x80 : 0);
}

// An int4 of the elements from one logical column, row, channel and batch to the next.
static inline AssayArg arg_steps(const AssayTensor *tensor) {
    const AssaySteps steps = assay_logical_steps(tensor);
    return assay_arg_int4((int)steps.x, (int)steps.y, (int)steps.z, (int)steps.n);
}

// Whether a pixel's channels, taken so many at a time, come in whole and aligned vectors of four.
static inline bool has_aligned_quads(const AssayTensor *image, int channels) {
    const ptrdiff_t steps =
        image->offset | image->stride | image->plane_stride | image->batch_stride;
    return image->layout == ASSAY_NHWC && (steps | channels) % 4 == 0;
}

#endif
