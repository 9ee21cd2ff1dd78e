// What the CPU and GPU kernels of SoftmaxLayer share.
#ifndef ASSAY_KERNELS_COMMON_SOFTMAX_LINES_H
#define ASSAY_KERNELS_COMMON_SOFTMAX_LINES_H

#include "kernels/common/tensor_lines.h"
#include "reference/softmax_layer.h"

#include <math.h>

// Kernels compute each exponential as 2^(rate * (x - max)), where x is the stored number.
static inline float softmax_rate(const SoftmaxLayer *op) {
    const double scale = op->type == ASSAY_QASYMM8 ? (double)op->input_scale : 1;
    return (float)((double)op->beta * scale * M_LOG2E);
}

#endif
