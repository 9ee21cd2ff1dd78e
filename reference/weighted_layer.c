#include "reference/weighted_layer.h"

#include <float.h>

double layer_result(const WeightedLayer *layer, Products products) {
    if (is_quantised(layer->type))
        return requantise(&layer->requantiser, (int32_t)products.sum);
    return fused_apply(layer->activation, products.sum);
}

// Each term may also underflow, and be flushed to 0.
double layer_bound(const WeightedLayer *layer, Products products, const AssayElement *element) {
    if (is_quantised(layer->type))
        return 0;
    const double rounding = assay_sum_bound(element->data, products.terms, products.magnitude);
    const double underflow = rounding > 0 ? products.terms * (double)FLT_MIN : 0;
    return fused_bound(layer->activation, element->value, rounding + underflow);
}
