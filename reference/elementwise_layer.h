// ElementwiseLayer: dst = a * b, or the greater of the two, element by element.
//
// The inputs are broadcast as those of ArithmeticAddition are.
#ifndef ASSAY_REFERENCE_ELEMENTWISE_LAYER_H
#define ASSAY_REFERENCE_ELEMENTWISE_LAYER_H

#include "reference/arithmetic_addition.h"

typedef enum { ELEMENTWISE_PRODUCT, ELEMENTWISE_MAXIMUM } ElementwiseOperation;

typedef struct {
    ArithmeticAddition operands; // of a real type, with no activation
    ElementwiseOperation operation;
} ElementwiseLayer;

double elementwise_layer_element(const void *args, int tensor, AssayPoint at);
double elementwise_layer_bound(const void *args, const AssayElement *element);

#endif
