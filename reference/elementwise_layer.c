#include "reference/elementwise_layer.h"

#include "reference/accuracy.h"

#include <math.h>

double elementwise_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const ElementwiseLayer *op = args;
    const double a = broadcast_operand(&op->operands.a, at);
    const double b = broadcast_operand(&op->operands.b, at);
    return op->operation == ELEMENTWISE_PRODUCT || isunordered(a, b) ? a * b : fmax(a, b);
}

// A product is correctly rounded, but a GPU may flush one that is subnormal.
double elementwise_layer_bound(const void *args, const AssayElement *element) {
    const ElementwiseLayer *op = args;
    if (op->operation == ELEMENTWISE_MAXIMUM && isnan(element->value))
        return INFINITY; // instruction sets differ on which operand they keep
    return fabs(element->value) < FLUSH_ERROR ? FLUSH_ERROR : 0;
}
