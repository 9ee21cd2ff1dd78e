// The lines of a tensor along one axis, which counts from 0.
#ifndef ASSAY_REFERENCE_LINES_H
#define ASSAY_REFERENCE_LINES_H

#include <assay/tensor.h>

static inline int line_length(AssayShape shape, int axis) {
    const int sizes[] = {shape.width, shape.height, shape.channels, shape.batches};
    return sizes[axis];
}

static inline bool starts_line(AssayPoint point, int axis) {
    const int at[] = {point.x, point.y, point.z, point.n};
    return at[axis] == 0;
}

static inline AssayPoint along_line(AssayPoint start, int axis, int distance) {
    int at[] = {start.x, start.y, start.z, start.n};
    at[axis] += distance;
    return (AssayPoint){at[0], at[1], at[2], at[3]};
}

#endif
