// ReshapeLayer and FlattenLayer: dst has the elements of src in the order of memory, less the gaps.
//
// So, as in ACL, the order depends on the layout: an NHWC image is flattened a pixel at a time.
// ConvertFullyConnectedWeights makes up for that. FlattenLayer gives a row for each batch.
#ifndef ASSAY_REFERENCE_RESHAPE_LAYER_H
#define ASSAY_REFERENCE_RESHAPE_LAYER_H

#include <assay/layout.h>

typedef struct {
    AssayShape shape, out_shape; // logical
    AssayType type;
    AssayLayout layout;
    AssayTensor src, dst;
} ReshapeLayer;

double reshape_layer_element(const void *args, int tensor, AssayPoint at);

#endif
