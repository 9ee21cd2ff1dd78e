// Floor: dst = the largest whole number not above src. NaN and infinities pass through.
#ifndef ASSAY_REFERENCE_FLOOR_H
#define ASSAY_REFERENCE_FLOOR_H

#include <assay/tensor.h>

typedef struct {
    AssayShape shape;
    AssayType type;
    AssayTensor src, dst;
} Floor;

double floor_element(const void *args, int tensor, AssayPoint at);

#endif
