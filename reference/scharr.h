// Scharr: the gradients of a U8 image, as S16. dx is (-1 0 1) along x times (3 10 3) along y, and
// dy the other way round. Neither is scaled.
#ifndef ASSAY_REFERENCE_SCHARR_H
#define ASSAY_REFERENCE_SCHARR_H

#include "reference/neighbourhood.h"

// `args` is a GradientFilter.
double scharr_element(const void *args, int tensor, AssayPoint at);

#endif
