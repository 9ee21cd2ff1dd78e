#include "reference/convolution_layer.h"

static Products products_at(const ConvolutionLayer *op, AssayPoint stored) {
    const WeightedLayer *layer = &op->layer;
    const AssayTensor *src = &layer->src;
    const AssayTensor *weights = &layer->weights;
    const AssayPoint at = assay_logical_point(&layer->dst, stored);
    const int depth = weights->shape.channels;
    const int first = at.z / (op->out_channels / op->groups) * depth;
    Products products = {0};
    products_add(&products, layer_bias(layer, at.z));
    for (int j = 0; j < op->window.kernel.height; j++) {
        for (int i = 0; i < op->window.kernel.width; i++) {
            const int x = window_column(&op->window, at.x, i);
            const int y = window_row(&op->window, at.y, j);
            if (x < 0 || x >= layer->shape.width || y < 0 || y >= layer->shape.height)
                continue;
            for (int c = 0; c < depth; c++) {
                const double value = assay_get_logical(src, (AssayPoint){x, y, first + c, at.n});
                const double weight = assay_get(weights, (AssayPoint){i, j, c, at.z});
                products_add(&products, (value - src->zero_point) * (weight - weights->zero_point));
            }
        }
    }
    return products;
}

double convolution_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const ConvolutionLayer *op = args;
    return layer_result(&op->layer, products_at(op, at));
}

double convolution_layer_bound(const void *args, const AssayElement *element) {
    const ConvolutionLayer *op = args;
    if (is_quantised(op->layer.type))
        return 0;
    return layer_bound(&op->layer, products_at(op, element->at), element);
}

double convolution_layer_flops(const void *args) {
    const ConvolutionLayer *op = args;
    return 2.0 * (double)assay_elements(op->layer.dst.shape) * window_taps(&op->window) *
           op->layer.weights.shape.channels;
}
