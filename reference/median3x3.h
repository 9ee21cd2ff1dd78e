// Median3x3: the median of the 3x3 pixels round each one of a U8 image. A constant border takes
// part.
#ifndef ASSAY_REFERENCE_MEDIAN3X3_H
#define ASSAY_REFERENCE_MEDIAN3X3_H

#include "reference/neighbourhood.h"

// `args` is an ImageFilter.
double median3x3_element(const void *args, int tensor, AssayPoint at);

#endif
