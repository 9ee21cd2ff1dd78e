// BatchNormalizationLayer, as in inference:
//
//   dst = Activation((src - mean) / sqrt(var + Epsilon) * gamma + beta)
//
// `mean`, `var`, `gamma` and `beta` are constant rows, with an element for each channel.
#ifndef ASSAY_REFERENCE_BATCH_NORMALIZATION_LAYER_H
#define ASSAY_REFERENCE_BATCH_NORMALIZATION_LAYER_H

#include "reference/fused_activation.h"

typedef struct {
    AssayShape shape; // logical
    float epsilon;
    FusedActivation activation;
    AssayType type;
    AssayLayout layout;
    AssayTensor src, mean, var, gamma, beta, dst;
} BatchNormalizationLayer;

double batch_normalization_layer_element(const void *args, int tensor, AssayPoint at);
double batch_normalization_layer_bound(const void *args, const AssayElement *element);

#endif
