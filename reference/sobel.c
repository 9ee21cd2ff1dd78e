#include "reference/sobel.h"

#include "reference/neighbourhood.h"

// By radius, less one.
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
