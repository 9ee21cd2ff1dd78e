// LeakyClamp: dst = gain * src + bias.
#ifndef ASSAY_REFERENCE_LEAKY_CLAMP_H
#define ASSAY_REFERENCE_LEAKY_CLAMP_H

#include <assay/operator.h>

typedef struct {
    AssayShape shape;
    float gain, bias;
    AssayType type;
    AssayTensor src, dst;
} LeakyClamp;

double leaky_clamp_element(const void *args, int tensor, AssayPoint at);
double leaky_clamp_bound(const void *args, const AssayElement *element);

#endif
