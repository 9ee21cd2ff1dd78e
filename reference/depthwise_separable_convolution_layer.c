#include "reference/depthwise_separable_convolution_layer.h"

// Half an ulp of F16, which is constant among its subnormal numbers.
static double half_rounding(double size) {
    return fmax(0x1p-11 * size, 0x1p-25);
}

// The depthwise result that the pointwise layer reads from `channel` for its element `stored`.
static AssayElement middle_element(const SeparableLayer *op, AssayPoint stored, int channel) {
    AssayPoint at = assay_logical_point(&op->pointwise.layer.dst, stored);
    at.z = channel;
    AssayElement middle = {.at = assay_stored_point(&op->depthwise.layer.dst, at)};
    middle.value = convolution_layer_element(&op->depthwise, 0, middle.at);
    return middle;
}

static double pointwise_weight(const SeparableLayer *op, int input, int output) {
    return assay_get(&op->pointwise.layer.weights, (AssayPoint){0, 0, input, output});
}

double separable_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const SeparableLayer *op = args;
    const WeightedLayer *last = &op->pointwise.layer;
    const int output = assay_logical_point(&last->dst, at).z;
    double sum = layer_bias(last, output);
    for (int c = 0; c < last->shape.channels; c++)
        sum += middle_element(op, at, c).value * pointwise_weight(op, c, output);
    return fused_apply(last->activation, sum);
}

// The second sum has its own error, and inherits that of each value in the middle, times its
// weight. An activation may leave fractions in the middle, so small integers need not stay exact.
double separable_layer_bound(const void *args, const AssayElement *element) {
    const SeparableLayer *op = args;
    const WeightedLayer *last = &op->pointwise.layer;
    const int output = assay_logical_point(&last->dst, element->at).z;
    Products products = {0};
    products_add(&products, layer_bias(last, output));
    double inherited = 0;
    AssayElement result = *element;
    for (int c = 0; c < last->shape.channels; c++) {
        AssayElement middle = middle_element(op, element->at, c);
        middle.data = element->data;
        double error = convolution_layer_bound(&op->depthwise, &middle);
        if (last->type == ASSAY_F16)
            error += half_rounding(fabs(middle.value) + error);
        if (element->data == ASSAY_DATA_INTEGERS &&
            (error > 0 || middle.value != floor(middle.value)))
            result.data = ASSAY_DATA_ARBITRARY;
        const double weight = fabs(pointwise_weight(op, c, output));
        products_add(&products, (fabs(middle.value) + error) * weight);
        inherited += error * weight;
    }
    return layer_bound(last, products, &result) + fused_bound(last->activation, 0, inherited);
}
