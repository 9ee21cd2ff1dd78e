#include "reference/normalization_layer.h"

#include "reference/accuracy.h"
#include "reference/box.h"

static Interval around(int centre, int radius, int size) {
    return interval_within((Interval){centre - radius, centre + radius + 1}, size);
}

static double base_at(const NormalizationLayer *op, AssayPoint stored) {
    const AssayPoint at = assay_logical_point(&op->src, stored);
    const AssayPoint radii = normalization_radii(op);
    const Box box = {around(at.x, radii.x, op->shape.width),
                     around(at.y, radii.y, op->shape.height)};
    const Interval channels = around(at.z, radii.z, op->shape.channels);
    double squares = 0;
    for (int z = channels.first; z < channels.end; z++)
        squares += box_totals(&op->src, box, z, at.n).squares;
    return (double)op->kappa + (double)op->alpha / normalization_terms(op) * squares;
}

double normalization_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const NormalizationLayer *op = args;
    return assay_get(&op->src, at) / pow(base_at(op, at), (double)op->beta);
}

// The base is a sum of positive terms, scaled by a quotient. OpenCL's pow() is good to 16 ulps, and
// GLSL's is exp2(Beta * log2(base)). The bound allows for either.
double normalization_layer_bound(const void *args, const AssayElement *element) {
    const NormalizationLayer *op = args;
    const double beta = (double)op->beta;
    const double logarithm = log(base_at(op, element->at));
    const double base_error =
        assay_sum_bound(ASSAY_DATA_ARBITRARY, normalization_terms(op) + 2, 1) + DIVISION_ERROR;
    const double power_error = beta * (base_error + log_error(logarithm)) +
                               fmax(exp_error(beta * logarithm * M_LOG2E), 16 * ULP);
    return fabs(element->value) * (power_error + DIVISION_ERROR) +
           (1 + fabs(assay_get(&op->src, element->at))) * FLUSH_ERROR;
}
