// Copy: dst = src. It is also the yardstick for bandwidth.
#ifndef ASSAY_REFERENCE_COPY_H
#define ASSAY_REFERENCE_COPY_H

#include <assay/tensor.h>

typedef struct {
    AssayShape shape;
    AssayType type;
    AssayTensor src, dst;
} Copy;

double copy_element(const void *args, int tensor, AssayPoint at);

#endif
