#include "reference/depthwise_separable_convolution_layer.h"

#include "core/base.h"

#include <stdlib.h>

// A result of the depthwise step, and how far a kernel's may be from it.
typedef struct {
    double value, error;
} Middle;

// Half an ulp of F16, which is constant among its subnormal numbers.
static double half_rounding(double size) {
    return fmax(0x1p-11 * size, 0x1p-25);
}

// Those of all channels at a logical point, to be freed.
static Middle *middles_at(const SeparableLayer *op, AssayPoint at, AssayElement request) {
    const WeightedLayer *first = &op->depthwise.layer;
    Middle *middles = allocate((size_t)op->depthwise.out_channels, sizeof *middles);
    for (at.z = 0; at.z < op->depthwise.out_channels; at.z++) {
        const Products products =
            convolution_products(&op->depthwise, at, at.z, layer_bias(first, at.z));
        request.value = layer_result(first, products);
        double error = layer_bound(first, products, &request);
        if (first->type == ASSAY_F16)
            error += half_rounding(fabs(request.value) + error);
        middles[at.z] = (Middle){request.value, error};
    }
    return middles;
}

// Sets the element's value, and returns its bound. The second sum has its own error, and inherits
// that of each value in the middle, times its weight. An activation may leave fractions in the
// middle, so small integers need not stay exact.
static double pointwise(const SeparableLayer *op, const Middle *middles, int output,
                        AssayElement *element) {
    const WeightedLayer *last = &op->pointwise.layer;
    Products products = {0};
    products_add_bias(&products, layer_bias(last, output));
    double inherited = 0;
    bool is_whole = true;
    for (int c = 0; c < last->shape.channels; c++) {
        const double weight = assay_get(&last->weights, (AssayPoint){0, 0, c, output});
        products_add(&products, middles[c].value * weight);
        products.terms += middles[c].value == 0 && middles[c].error > 0;
        inherited += middles[c].error * fabs(weight);
        is_whole = is_whole && middles[c].error == 0 && middles[c].value == floor(middles[c].value);
    }
    products.magnitude += inherited;
    element->value = layer_result(last, products);
    AssayElement second = *element;
    if (second.data == ASSAY_DATA_INTEGERS && !is_whole)
        second.data = ASSAY_DATA_ARBITRARY;
    return layer_bound(last, products, &second) + fused_bound(last->activation, 0, inherited);
}

static double one_element(const SeparableLayer *op, AssayElement *element) {
    const AssayPoint at = assay_logical_point(&op->pointwise.layer.dst, element->at);
    Middle *middles = middles_at(op, at, *element);
    const double bound = pointwise(op, middles, at.z, element);
    free(middles);
    return bound;
}

double separable_layer_element(const void *args, int tensor, AssayPoint at) {
    AssayElement element = {.tensor = tensor, .at = at};
    one_element(args, &element);
    return element.value;
}

double separable_layer_bound(const void *args, const AssayElement *element) {
    AssayElement copy = *element;
    return one_element(args, &copy);
}

typedef struct {
    const SeparableLayer *op;
    AssayShape pixels;
    const AssayResults *results;
} Job;

static void put_pixel(const void *context, int64_t number) {
    const Job *job = context;
    AssayPoint at = assay_row_start(job->pixels, (int)(number / job->pixels.width));
    at.x = (int)(number % job->pixels.width);
    AssayElement element = job->results->request;
    Middle *middles = middles_at(job->op, at, element);
    for (at.z = 0; at.z < job->op->pointwise.out_channels; at.z++) {
        const double bound = pointwise(job->op, middles, at.z, &element);
        job->results->put(job->results, assay_stored_point(&job->op->pointwise.layer.dst, at),
                          element.value, bound);
    }
    free(middles);
}

void separable_layer_all_elements(const void *args, const AssayResults *results) {
    const SeparableLayer *op = args;
    Job job = {op, op->pointwise.layer.shape, results};
    job.pixels.channels = 1;
    results->share((int64_t)assay_elements(job.pixels), put_pixel, &job);
}
