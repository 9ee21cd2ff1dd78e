#include "reference/quantization_layer.h"

#include "reference/accuracy.h"

// The value is left unrounded, because the bound is applied to it. It is nudged towards the right
// answer, since otherwise the framework would round a tie to make quotient + offset even, and not
// the quotient.
double quantization_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const QuantizationLayer *op = args;
    const float quotient = (float)assay_get(&op->src, at) / op->dst.scale;
    const double steps = isnan(quotient) ? NAN : fmin(fmax((double)quotient, -1024), 1024);
    return steps + (rint(steps) - steps) * 0x1p-36 + op->dst.zero_point;
}

// Division by a power of two is exact. With another scale, a GPU's division or a product with the
// reciprocal may take a quotient beside a half to the other side.
double quantization_layer_bound(const void *args, const AssayElement *element) {
    const QuantizationLayer *op = args;
    int exponent;
    if (frexpf(op->dst.scale, &exponent) == 0.5F)
        return 0;
    return (DIVISION_ERROR + ASSAY_UNIT) * fabs(element->value - op->dst.zero_point);
}

double dequantization_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const QuantizationLayer *op = args;
    return (assay_get(&op->src, at) - op->src.zero_point) * (double)op->src.scale;
}
