// ConvertFullyConnectedWeights: reorders weights that were trained on an input flattened in one
// layout, so that they serve an input flattened in the other.
//
// Each output channel has a row of weights, as in Caffe and ONNX; ACL gives it a column. `shape` is
// that of the layer's input, whose batches do not matter.
#ifndef ASSAY_REFERENCE_CONVERT_FULLY_CONNECTED_WEIGHTS_H
#define ASSAY_REFERENCE_CONVERT_FULLY_CONNECTED_WEIGHTS_H

#include <assay/tensor.h>

typedef struct {
    AssayShape shape;
    int out_channels;
    AssayLayout trained;
    AssayType type;
    AssayTensor src, dst;
} ConvertFullyConnectedWeights;

double convert_fully_connected_weights_element(const void *args, int tensor, AssayPoint at);

#endif
