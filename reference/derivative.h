// Derivative: the next pixel of a U8 image minus the previous one, as S16. dx is along x, and dy
// along y.
#ifndef ASSAY_REFERENCE_DERIVATIVE_H
#define ASSAY_REFERENCE_DERIVATIVE_H

#include "reference/neighbourhood.h"

// `args` is a GradientFilter.
double derivative_element(const void *args, int tensor, AssayPoint at);

#endif
