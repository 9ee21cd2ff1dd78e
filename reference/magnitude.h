// Magnitude: the length of each gradient (dx, dy). All three tensors are S16, and dst saturates.
//
//   Norm  dst
//   L1    |dx| + |dy|
//   L2    sqrt(dx^2 + dy^2), rounded to nearest
#ifndef ASSAY_REFERENCE_MAGNITUDE_H
#define ASSAY_REFERENCE_MAGNITUDE_H

#include <assay/operator.h>

typedef enum { MAGNITUDE_L1, MAGNITUDE_L2 } MagnitudeNorm;

typedef struct {
    AssayShape shape;
    MagnitudeNorm norm;
    AssayTensor dx, dy, dst;
} Magnitude;

double magnitude_element(const void *args, int tensor, AssayPoint at);
double magnitude_bound(const void *args, const AssayElement *element);

#endif
