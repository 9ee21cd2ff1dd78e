// Layers that reduce to activation(src * scale + shift), with a scale and a shift for each channel.
#ifndef ASSAY_KERNELS_COMMON_CHANNEL_AFFINE_H
#define ASSAY_KERNELS_COMMON_CHANNEL_AFFINE_H

#include "reference/batch_normalization_layer.h"
#include "reference/normalize_planar_yuv_layer.h"

typedef struct {
    float scale, shift;
} Affine;

typedef struct {
    const AssayTensor *dst, *src;
    FusedActivation activation;
    Affine (*of_channel)(const void *args, int channel);
} ChannelAffine;

static inline Affine batch_normalization_channel(const void *args, int channel) {
    const BatchNormalizationLayer *op = args;
    const AssayPoint at = {channel};
    const double scale =
        assay_get(&op->gamma, at) / sqrt(assay_get(&op->var, at) + (double)op->epsilon);
    return (Affine){(float)scale,
                    (float)(assay_get(&op->beta, at) - assay_get(&op->mean, at) * scale)};
}

static inline ChannelAffine batch_normalization_affine(const BatchNormalizationLayer *op) {
    return (ChannelAffine){&op->dst, &op->src, op->activation, batch_normalization_channel};
}

static inline Affine planar_yuv_channel(const void *args, int channel) {
    const NormalizePlanarYuvLayer *op = args;
    const AssayPoint at = {channel};
    const double scale = 1 / assay_get(&op->std, at);
    return (Affine){(float)scale, (float)(-assay_get(&op->mean, at) * scale)};
}

static inline ChannelAffine planar_yuv_affine(const NormalizePlanarYuvLayer *op) {
    return (ChannelAffine){&op->dst, &op->src, {FUSED_NONE}, planar_yuv_channel};
}

#endif
