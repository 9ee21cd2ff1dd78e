// L2NormalizeLayer: dst = src / sqrt(max(sum of src^2, Epsilon)), summed along each line of Axis.
//
// Axis counts W, H, C and N from 0, in either layout.
#ifndef ASSAY_REFERENCE_L2_NORMALIZE_LAYER_H
#define ASSAY_REFERENCE_L2_NORMALIZE_LAYER_H

#include <assay/operator.h>

typedef struct {
    AssayShape shape; // logical
    int axis;
    float epsilon;
    AssayType type;
    AssayLayout layout;
    AssayTensor src, dst;
} L2NormalizeLayer;

// The axis's place in memory, fastest first.
static inline int l2_stored_axis(const L2NormalizeLayer *op) {
    return op->layout == ASSAY_NHWC && op->axis < 3 ? (op->axis + 1) % 3 : op->axis;
}

void l2_normalize_layer_reference(const void *args);
void l2_normalize_layer_all_elements(const void *args, const AssayResults *results);

#endif
