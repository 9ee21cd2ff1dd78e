#include "reference/phase.h"

#include <math.h>

double phase_span(PhaseAngles angles) {
    return angles == PHASE_SIGNED ? 2 * M_PI : M_PI;
}

double phase_share(PhaseAngles angles, double dx, double dy) {
    const double share = atan2(dy, dx) / phase_span(angles);
    return share - floor(share);
}

double phase_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Phase *op = args;
    const int period = phase_period(op->angles);
    const double angle =
        period * phase_share(op->angles, assay_get(&op->dx, at), assay_get(&op->dy, at));
    return angle < period - 0.5 ? angle : angle - period; // so that it rounds to 0
}

// The tolerance of 1 is this 0.5, plus the 0.5 that the framework allows for rounding to U8.
double phase_bound(const void *args, const AssayElement *element) {
    (void)args;
    (void)element;
    return 0.5;
}
