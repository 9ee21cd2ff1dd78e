#include "reference/batch_normalization_layer.h"

#include "reference/accuracy.h"

#include <assay/layout.h>

typedef struct {
    double x, mean, factor, beta;
} Terms;

static Terms terms_at(const BatchNormalizationLayer *op, AssayPoint at) {
    const AssayPoint channel = {assay_logical_point(&op->src, at).z};
    const double deviation = sqrt(assay_get(&op->var, channel) + (double)op->epsilon);
    return (Terms){assay_get(&op->src, at), assay_get(&op->mean, channel),
                   assay_get(&op->gamma, channel) / deviation, assay_get(&op->beta, channel)};
}

double batch_normalization_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const BatchNormalizationLayer *op = args;
    const Terms terms = terms_at(op, at);
    return fused_apply(op->activation, (terms.x - terms.mean) * terms.factor + terms.beta);
}

// A kernel may fold the mean into beta, so the errors of x and of the mean are counted separately.
// Each goes through a root, a division and five roundings.
double batch_normalization_layer_bound(const void *args, const AssayElement *element) {
    const BatchNormalizationLayer *op = args;
    const Terms terms = terms_at(op, element->at);
    const double scaled = (fabs(terms.x) + fabs(terms.mean)) * fabs(terms.factor);
    return fused_bound(op->activation, element->value,
                       scaled * (ROOT_ERROR + DIVISION_ERROR + 5 * ASSAY_UNIT) +
                           ULP * fabs(terms.beta));
}
