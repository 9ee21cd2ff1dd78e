#include "reference/deconvolution_layer.h"

static Products products_at(const ConvolutionLayer *op, AssayPoint stored) {
    const WeightedLayer *layer = &op->layer;
    const Window *window = &op->window;
    const AssayPoint at = assay_logical_point(&layer->dst, stored);
    const int outputs = op->out_channels / op->groups;
    const int depth = layer->shape.channels / op->groups;
    const int first = at.z / outputs * depth;
    Products products = {0};
    products_add(&products, layer_bias(layer, at.z));
    for (int j = 0; j < window->kernel.height; j++)
        for (int i = 0; i < window->kernel.width; i++) {
            // The one place, if any, at which this tap lies over the result.
            const AssayPoint pixel = {(at.x - window_column(window, 0, i)) / window->stride.width,
                                      (at.y - window_row(window, 0, j)) / window->stride.height,
                                      first, at.n};
            if (layer_has_pixel(layer, pixel) && window_column(window, pixel.x, i) == at.x &&
                window_row(window, pixel.y, j) == at.y)
                products_add_channels(&products, layer, pixel,
                                      (AssayPoint){i, j, at.z % outputs, first},
                                      layer->weights.batch_stride, depth);
        }
    return products;
}

double deconvolution_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const ConvolutionLayer *op = &((const DeconvolutionLayer *)args)->convolution;
    return layer_result(&op->layer, products_at(op, at));
}

double deconvolution_layer_bound(const void *args, const AssayElement *element) {
    const ConvolutionLayer *op = &((const DeconvolutionLayer *)args)->convolution;
    return layer_bound(&op->layer, products_at(op, element->at), element);
}
