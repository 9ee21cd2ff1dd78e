// Dilate: the greatest of the 3x3 pixels round each one of a U8 image. A constant border takes
// part.
#ifndef ASSAY_REFERENCE_DILATE_H
#define ASSAY_REFERENCE_DILATE_H

#include "reference/neighbourhood.h"

// `args` is an ImageFilter.
double dilate_element(const void *args, int tensor, AssayPoint at);

#endif
