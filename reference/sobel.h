// Sobel: the gradients of a U8 image. dx is the derivative along x, smoothed along y, and dy the
// other way round. Neither is scaled, and each plane is filtered alone.
//
//   Size  smoothing             derivative           outputs
//   3     1 2 1                 -1 0 1               S16
//   5     1 4 6 4 1             -1 -2 0 2 1          S16
//   7     1 6 15 20 15 6 1      -1 -4 -5 0 5 4 1     S32
#ifndef ASSAY_REFERENCE_SOBEL_H
#define ASSAY_REFERENCE_SOBEL_H

#include "reference/border.h"

typedef struct {
    AssayShape shape;
    int size;
    Border border;
    AssayTensor src, dx, dy;
} Sobel;

// Places in the fixture's list of tensors.
enum { SOBEL_SRC, SOBEL_DX, SOBEL_DY };

double sobel_element(const void *args, int tensor, AssayPoint at);

// Computes the gradients of one plane as F64, for other references. Free them with sobel_free().
Sobel sobel_allocate(const AssayTensor *image, int size, Border border);
void sobel_free(const Sobel *gradients);

#endif
