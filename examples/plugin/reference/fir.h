// Fir: a causal filter along each row. dst(x) is the sum over t of taps(t) * src(x - t), where src
// is 0 before the row's start. The taps are constant, so packing them is set-up.
#ifndef ASSAY_REFERENCE_FIR_H
#define ASSAY_REFERENCE_FIR_H

#include <assay/operator.h>

typedef struct {
    AssayShape shape;
    int length;
    AssayTensor src, taps, dst;
} Fir;

double fir_element(const void *args, int tensor, AssayPoint at);
double fir_bound(const void *args, const AssayElement *element);

#endif
