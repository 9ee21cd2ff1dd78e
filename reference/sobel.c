#include "reference/sobel.h"

#include "core/base.h"
#include "reference/neighbourhood.h"

#include <stdlib.h>

// The masks for the sizes 3, 5 and 7.
static const struct {
    int smoothing[7], derivative[7];
} MASKS[] = {
    {{1, 2, 1}, {-1, 0, 1}},
    {{1, 4, 6, 4, 1}, {-1, -2, 0, 2, 1}},
    {{1, 6, 15, 20, 15, 6, 1}, {-1, -4, -5, 0, 5, 4, 1}},
};

// The sums are whole and reach 12,240 for size 5 and 163,200 for size 7, which the outputs hold.
// So there is no error to bound.
double sobel_element(const void *args, int tensor, AssayPoint at) {
    const Sobel *op = args;
    const int radius = op->size / 2;
    const int *smoothing = MASKS[radius - 1].smoothing;
    const int *derivative = MASKS[radius - 1].derivative;
    const int *along_x = tensor == SOBEL_DX ? derivative : smoothing;
    const int *along_y = tensor == SOBEL_DX ? smoothing : derivative;
    return neighbourhood_sum(&op->src, op->border, at, op->size, along_x, along_y);
}

static AssayTensor allocate_gradient(const Sobel *op, int tensor) {
    AssayTensor gradient = assay_tensor(ASSAY_F64, op->shape);
    double *values = gradient.data = allocate(assay_elements(op->shape), sizeof *values);
    for (AssayPoint at = {0}; at.y < op->shape.height; at.y++)
        for (at.x = 0; at.x < op->shape.width; at.x++)
            *values++ = sobel_element(op, tensor, at);
    return gradient;
}

Sobel sobel_allocate(const AssayTensor *image, int size, Border border) {
    Sobel op = {image->shape, size, border, *image};
    op.dx = allocate_gradient(&op, SOBEL_DX);
    op.dy = allocate_gradient(&op, SOBEL_DY);
    return op;
}

void sobel_free(const Sobel *gradients) {
    free(gradients->dx.data);
    free(gradients->dy.data);
}
