// Gaussian5x5: a U8 image blurred by (1 4 6 4 1) each way, over 256. The quotient is truncated,
// once, as in the Compute Library; OpenCV rounds it.
#ifndef ASSAY_REFERENCE_GAUSSIAN5X5_H
#define ASSAY_REFERENCE_GAUSSIAN5X5_H

#include "reference/neighbourhood.h"

// `args` is an ImageFilter.
double gaussian5x5_element(const void *args, int tensor, AssayPoint at);

#endif
