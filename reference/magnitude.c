#include "reference/magnitude.h"

#include <math.h>

double magnitude_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Magnitude *op = args;
    const double dx = assay_get(&op->dx, at);
    const double dy = assay_get(&op->dy, at);
    const double length = op->norm == MAGNITUDE_L1 ? fabs(dx) + fabs(dy) : sqrt(dx * dx + dy * dy);
    return fmin(length, INT16_MAX);
}

// L1 is exact. For L2 in F32, the sum of squares is off by 2u, which the root halves, and GLSL lets
// the root itself be off by 4.5 ulps, or 9u. The root of a whole number lies 1 / (8 * root) or more
// from any half, so results up to 450 have only one right answer.
double magnitude_bound(const void *args, const AssayElement *element) {
    const Magnitude *op = args;
    return op->norm == MAGNITUDE_L1 ? 0 : 10 * ASSAY_UNIT * element->value;
}
