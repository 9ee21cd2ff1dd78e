// Erode: the least of the 3x3 pixels round each one of a U8 image. A constant border takes part.
#ifndef ASSAY_REFERENCE_ERODE_H
#define ASSAY_REFERENCE_ERODE_H

#include "reference/neighbourhood.h"

// `args` is an ImageFilter.
double erode_element(const void *args, int tensor, AssayPoint at);

#endif
