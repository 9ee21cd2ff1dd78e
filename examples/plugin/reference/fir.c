#include "reference/fir.h"

#include <math.h>

static double term(const Fir *op, AssayPoint at, int tap) {
    at.x -= tap;
    return at.x < 0 ? 0 : assay_get(&op->taps, (AssayPoint){tap}) * assay_get(&op->src, at);
}

double fir_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Fir *op = args;
    double sum = 0;
    for (int tap = 0; tap < op->length; tap++)
        sum += term(op, at, tap);
    return sum;
}

// Each element is a sum of products in F32, in any order.
double fir_bound(const void *args, const AssayElement *element) {
    const Fir *op = args;
    double magnitude = 0;
    for (int tap = 0; tap < op->length; tap++)
        magnitude += fabs(term(op, element->at, tap));
    return assay_sum_bound(element->data, op->length, magnitude);
}
