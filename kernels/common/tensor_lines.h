// Where the lines along one axis lie in memory, for the CPU and GPU kernels that reduce them.
#ifndef ASSAY_KERNELS_COMMON_TENSOR_LINES_H
#define ASSAY_KERNELS_COMMON_TENSOR_LINES_H

#include "kernels/common/joined_rows.h"

typedef struct {
    AssayShape starts; // a line starts at each point of this shape
    int length;
    ptrdiff_t src_step, dst_step; // from one element of a line to the next
    bool are_rows;                // each line is contiguous, and starts.width is 1
} Lines;

// The tensors have one shape, and `axis` is a dimension of it as stored.
static inline Lines lines_along(const AssayTensor *dst, const AssayTensor *src, int axis) {
    AssayTensor views[] = {*dst, *src};
    join_rows(views, ASSAY_COUNT(views), axis);
    Lines lines = {.starts = views[0].shape,
                   .length = *size_along(&views[0].shape, axis),
                   .src_step = step_along(src, axis),
                   .dst_step = step_along(dst, axis)};
    *size_along(&lines.starts, axis) = 1;
    lines.are_rows = lines.starts.width == 1 && lines.src_step == 1 && lines.dst_step == 1;
    return lines;
}

#endif
