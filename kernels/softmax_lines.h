// Where the lines of a SoftmaxLayer lie in memory, for the CPU and GPU kernels alike.
#ifndef ASSAY_KERNELS_SOFTMAX_LINES_H
#define ASSAY_KERNELS_SOFTMAX_LINES_H

#include "reference/softmax_layer.h"

#include <math.h>

typedef struct {
    AssayShape starts; // a line starts at each point of this shape
    int length;
    ptrdiff_t src_step, dst_step; // from one element of a line to the next
    bool are_rows;                // each line is contiguous, and starts.width is 1
    float rate;                   // a term is 2^(rate * (stored number - the line's largest))
} SoftmaxLines;

static inline SoftmaxLines softmax_lines(const SoftmaxLayer *op) {
    const ptrdiff_t src[] = {1, op->src.stride, op->src.plane_stride, op->src.batch_stride};
    const ptrdiff_t dst[] = {1, op->dst.stride, op->dst.plane_stride, op->dst.batch_stride};
    int sizes[] = {op->shape.width, op->shape.height, op->shape.channels, op->shape.batches};
    sizes[op->axis] = 1;
    // Rows that follow one another with no gap make one wider row, which fills vectors better.
    for (int i = 1; i < ASSAY_COUNT(sizes); i++)
        if (i < op->axis && src[i] == sizes[0] && dst[i] == sizes[0]) {
            sizes[0] *= sizes[i];
            sizes[i] = 1;
        }
    const double scale = op->type == ASSAY_QASYMM8 ? (double)op->input_scale : 1;
    return (SoftmaxLines){.starts = {sizes[0], sizes[1], sizes[2], sizes[3]},
                          .length = softmax_length(op),
                          .src_step = src[op->axis],
                          .dst_step = dst[op->axis],
                          .are_rows = sizes[0] == 1 && src[op->axis] == 1 && dst[op->axis] == 1,
                          .rate = (float)((double)op->beta * scale * M_LOG2E)};
}

#endif
