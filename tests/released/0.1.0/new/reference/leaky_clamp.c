#include "reference/leaky_clamp.h"

#include <math.h>

double leaky_clamp_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const LeakyClamp *op = args;
    return op->gain * assay_get(&op->src, at) + op->bias;
}

// A kernel may round the product to F32, and then the sum. Each moves by at most ASSAY_UNIT of
// itself. The framework adds the last rounding, to the output's type.
double leaky_clamp_bound(const void *args, const AssayElement *element) {
    const LeakyClamp *op = args;
    const double product = op->gain * assay_get(&op->src, element->at);
    return ASSAY_UNIT * (fabs(product) + fabs(element->value));
}
