// NormalizationLayer, or local response normalisation:
//
//   dst = src / (Kappa + Alpha / n * sum of src^2 over a window)^Beta
//
// The window is centred, and spans Size channels (CROSS_MAP), Size columns (IN_MAP_1D), or Size
// columns and rows (IN_MAP_2D). It is clipped to the tensor, but n is its whole size.
#ifndef ASSAY_REFERENCE_NORMALIZATION_LAYER_H
#define ASSAY_REFERENCE_NORMALIZATION_LAYER_H

#include <assay/operator.h>

typedef enum { NORM_CROSS_MAP, NORM_IN_MAP_1D, NORM_IN_MAP_2D } ResponseNorm;

typedef struct {
    AssayShape shape; // logical
    ResponseNorm norm;
    int size;
    float alpha, beta, kappa;
    AssayType type;
    AssayLayout layout;
    AssayTensor src, dst;
} NormalizationLayer;

// How far the window reaches to either side, along each logical axis.
static inline AssayPoint normalization_radii(const NormalizationLayer *op) {
    const int radius = op->size / 2;
    if (op->norm == NORM_CROSS_MAP)
        return (AssayPoint){.z = radius};
    return (AssayPoint){radius, op->norm == NORM_IN_MAP_2D ? radius : 0};
}

static inline int normalization_terms(const NormalizationLayer *op) {
    return op->norm == NORM_IN_MAP_2D ? op->size * op->size : op->size;
}

double normalization_layer_element(const void *args, int tensor, AssayPoint at);
double normalization_layer_bound(const void *args, const AssayElement *element);

#endif
