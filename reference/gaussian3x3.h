// Gaussian3x3: a U8 image blurred by (1 2 1) each way, over 16. The quotient is truncated, as in
// the Compute Library; OpenCV rounds it.
#ifndef ASSAY_REFERENCE_GAUSSIAN3X3_H
#define ASSAY_REFERENCE_GAUSSIAN3X3_H

#include "reference/neighbourhood.h"

// `args` is an ImageFilter.
double gaussian3x3_element(const void *args, int tensor, AssayPoint at);

#endif
