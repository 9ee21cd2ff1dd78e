// Merges contiguous dimensions into longer rows, which fill vectors and work-groups better.
#ifndef ASSAY_KERNELS_COMMON_JOINED_ROWS_H
#define ASSAY_KERNELS_COMMON_JOINED_ROWS_H

#include <assay/tensor.h>

// Dimensions count from 0, fastest first.
static inline int *size_along(AssayShape *shape, int dimension) {
    int *const sizes[] = {&shape->width, &shape->height, &shape->channels, &shape->batches};
    return sizes[dimension];
}

static inline ptrdiff_t step_along(const AssayTensor *tensor, int dimension) {
    const ptrdiff_t steps[] = {1, tensor->stride, tensor->plane_stride, tensor->batch_stride};
    return steps[dimension];
}

static inline bool continues_row(const AssayTensor *view, int dimension, int width) {
    const ptrdiff_t step = step_along(view, dimension);
    return step == 0 ? view->shape.width == 1 : step == width && view->shape.width == width;
}

// Merges the first `dimensions` of some views into their rows, and stops at the first gap in any
// view. The first view has the full shape. The others may be broadcast: along rows by a width of 1,
// and along other dimensions by a stride of 0.
static inline void join_rows(AssayTensor *views, int count, int dimensions) {
    for (int dimension = 1; dimension < dimensions; dimension++) {
        const int size = *size_along(&views[0].shape, dimension);
        for (int i = 0; i < count; i++)
            if (size > 1 && !continues_row(&views[i], dimension, views[0].shape.width))
                return;
        for (int i = 0; i < count; i++) {
            views[i].shape.width *= step_along(&views[i], dimension) ? size : 1;
            *size_along(&views[i].shape, dimension) = 1;
        }
    }
}

#endif
