// For layers that are defined on real numbers, whichever type stores them.
#ifndef ASSAY_REFERENCE_DEQUANTISED_H
#define ASSAY_REFERENCE_DEQUANTISED_H

#include "reference/accuracy.h"
#include "reference/quantised.h"

// A tensor that is not quantised has the scale 1 and the zero point 0.
static inline double real_at(const AssayTensor *tensor, AssayPoint at) {
    return (double)tensor->scale * (assay_get(tensor, at) - tensor->zero_point);
}

// The stored number for a real one, before it is rounded.
static inline double stored_for(const AssayTensor *tensor, double real) {
    return real / (double)tensor->scale + tensor->zero_point;
}

// The bound on stored_for(real), if `real` is itself within `bound`. It adds the errors of the
// division and of adding the zero point. The total is far below 1, so a kernel may round either way
// only near a half.
static inline double stored_bound(const AssayTensor *tensor, double real, double bound) {
    if (!is_quantised(tensor->type))
        return bound;
    const double steps = fabs(real) / (double)tensor->scale;
    return bound / (double)tensor->scale + DIVISION_ERROR * steps +
           ASSAY_UNIT * (steps + fabs((double)tensor->zero_point));
}

#endif
