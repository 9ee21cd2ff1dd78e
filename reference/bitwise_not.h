// BitwiseNot: dst = src with every bit inverted. Both are U8.
#ifndef ASSAY_REFERENCE_BITWISE_NOT_H
#define ASSAY_REFERENCE_BITWISE_NOT_H

#include <assay/tensor.h>

typedef struct {
    AssayShape shape;
    AssayTensor src, dst;
} BitwiseNot;

double bitwise_not_element(const void *args, int tensor, AssayPoint at);

#endif
