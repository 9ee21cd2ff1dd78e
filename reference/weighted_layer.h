// What the layers that sum products of an input and constant weights have in common.
#ifndef ASSAY_REFERENCE_WEIGHTED_LAYER_H
#define ASSAY_REFERENCE_WEIGHTED_LAYER_H

#include "reference/products.h"
#include "reference/quantised.h"

#include <assay/layout.h>

typedef struct {
    AssayShape shape; // of the input, logical
    AssayType type;
    AssayLayout layout;
    bool has_bias;
    FusedActivation activation;
    struct {
        Quantisation src, weights, dst;
    } quantisation; // as given; the tensors hold the values that apply
    AssayTensor src, weights, bias, dst;
    Requantiser requantiser; // of a quantised layer
} WeightedLayer;

static inline double layer_bias(const WeightedLayer *layer, int channel) {
    return layer->has_bias ? assay_get(&layer->bias, (AssayPoint){channel}) : 0;
}

double layer_result(const WeightedLayer *layer, Products products);
double layer_bound(const WeightedLayer *layer, Products products, const AssayElement *element);

// Gives `results` the element at a logical point, with its bound.
void layer_put(const WeightedLayer *layer, AssayPoint at, Products products,
               const AssayResults *results);

#endif
