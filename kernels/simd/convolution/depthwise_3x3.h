// The usual depthwise window, 3x3 with a stride and padding of 1, on a plane that is read in place.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_3X3_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_DEPTHWISE_3X3_H

#include "kernels/simd/vector.h"
#include "reference/convolution_layer.h"

typedef struct {
    const void *src;
    void *dst;
    ptrdiff_t src_stride, dst_stride;
    int width, rows;
    bool has_row_above, has_row_below;
    const float *weights; // the bias, and then the taps
} PlaneBand;

void PER_ISA(depthwise_3x3)(const WeightedLayer *layer, const PlaneBand *band);

#endif
