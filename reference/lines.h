// The lines of a tensor along one axis, which counts from 0.
#ifndef ASSAY_REFERENCE_LINES_H
#define ASSAY_REFERENCE_LINES_H

#include <assay/tensor.h>

static inline int line_length(AssayShape shape, int axis) {
    const int sizes[] = {shape.width, shape.height, shape.channels, shape.batches};
    return sizes[axis];
}

static inline int line_count(AssayShape shape, int axis) {
    return (int)(assay_elements(shape) / (size_t)line_length(shape, axis));
}

static inline AssayPoint line_start(AssayShape shape, int axis, int line) {
    int sizes[] = {shape.width, shape.height, shape.channels, shape.batches};
    sizes[axis] = 1;
    const int row = line / sizes[0];
    const int plane = row / sizes[1];
    return (AssayPoint){line % sizes[0], row % sizes[1], plane % sizes[2], plane / sizes[2]};
}

static inline AssayPoint along_line(AssayPoint start, int axis, int distance) {
    int at[] = {start.x, start.y, start.z, start.n};
    at[axis] += distance;
    return (AssayPoint){at[0], at[1], at[2], at[3]};
}

#endif
