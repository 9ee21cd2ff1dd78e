// SoftmaxLayer: dst = exp(Beta * src) / sum(exp(Beta * src)), summed along each line of Axis.
//
// Axis counts from W, which is 0. A QASYMM8 input has the scale InputScale and the offset
// InputOffset; its output has the scale 1/256 and no offset, so a share of 1 saturates at 255.
//
// Minus infinity masks an element, whose share is then 0. A line that is all masked has no defined
// result.
#ifndef ASSAY_REFERENCE_SOFTMAX_LAYER_H
#define ASSAY_REFERENCE_SOFTMAX_LAYER_H

#include "reference/lines.h"

#include <assay/operator.h>

enum {
    SOFTMAX_LEVELS = 256,  // of the quantised output
    SOFTMAX_ORDINARY = 10, // the largest magnitude of ordinary floating-point data
};

typedef struct {
    AssayShape shape;
    int axis;
    float beta;
    AssayType type;
    float input_scale;
    int input_offset;
    AssayTensor src, dst;
} SoftmaxLayer;

// The number of elements in a line.
static inline int softmax_length(const SoftmaxLayer *op) {
    return line_length(op->shape, op->axis);
}

void softmax_layer_reference(const void *args);
void softmax_layer_all_elements(const void *args, const AssayResults *results);

#endif
