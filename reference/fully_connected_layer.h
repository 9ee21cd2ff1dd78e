// FullyConnectedLayer: dst(o, n) = activation(bias(o) + sum of weights(k, o) * src(x, y, c, n))
//
// Each batch is flattened with k = x + W * (y + H * c) in either layout, as Caffe and ONNX do.
// `weights` has a row of W * H * C for each output. `dst` is 1 x 1 x OutChannels x N, so that it
// can feed another layer. Types, bias and activation are as in reference/convolution_layer.h.
#ifndef ASSAY_REFERENCE_FULLY_CONNECTED_LAYER_H
#define ASSAY_REFERENCE_FULLY_CONNECTED_LAYER_H

#include "reference/weighted_layer.h"

typedef struct {
    WeightedLayer layer;
    int out_channels;
} FullyConnectedLayer;

double fully_connected_layer_element(const void *args, int tensor, AssayPoint at);
double fully_connected_layer_bound(const void *args, const AssayElement *element);
void fully_connected_layer_all_elements(const void *args, const AssayResults *results);

#endif
