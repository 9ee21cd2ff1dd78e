#include "reference/fully_connected_layer.h"

static Products products_at(const WeightedLayer *layer, AssayPoint stored) {
    const AssayPoint out = assay_logical_point(&layer->dst, stored);
    Products products = {0};
    products_add(&products, layer_bias(layer, out.z));
    AssayPoint place = {0, out.z};
    for (int c = 0; c < layer->shape.channels; c++)
        for (int y = 0; y < layer->shape.height; y++)
            for (int x = 0; x < layer->shape.width; x++, place.x++) {
                const double value = assay_get_logical(&layer->src, (AssayPoint){x, y, c, out.n});
                const double weight = assay_get(&layer->weights, place);
                products_add(&products, (value - layer->src.zero_point) *
                                            (weight - layer->weights.zero_point));
            }
    return products;
}

double fully_connected_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const FullyConnectedLayer *op = args;
    return layer_result(&op->layer, products_at(&op->layer, at));
}

double fully_connected_layer_bound(const void *args, const AssayElement *element) {
    const FullyConnectedLayer *op = args;
    if (is_quantised(op->layer.type))
        return 0;
    return layer_bound(&op->layer, products_at(&op->layer, element->at), element);
}
