// Transpose: dst(x, y) = src(y, x) in each plane. Shape is that of src.
#ifndef ASSAY_REFERENCE_TRANSPOSE_H
#define ASSAY_REFERENCE_TRANSPOSE_H

#include <assay/tensor.h>

typedef struct {
    AssayShape shape;
    AssayType type;
    AssayTensor src, dst;
} Transpose;

double transpose_element(const void *args, int tensor, AssayPoint at);

#endif
