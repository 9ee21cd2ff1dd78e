// PoolingLayer: the maximum, the mean or the root of the mean square of each window.
//
// MAX ignores padding. AVG and L2 count it as zeros, as far as it goes; with ExcludePadding they
// divide by the window's real pixels. Each Pad is less than Kernel, so every window has some.
// Rounding is that of the output's size, and CEIL drops a window that would start beyond the image.
// With Global the window is the whole plane, and Kernel, Stride and Pad are ignored.
//
// A quantised output has the input's scale and offset. A mean goes to the nearest step, and on a
// half either way. L2 is not quantised.
#ifndef ASSAY_REFERENCE_POOLING_LAYER_H
#define ASSAY_REFERENCE_POOLING_LAYER_H

#include "reference/box.h"
#include "reference/quantised.h"
#include "reference/window.h"

typedef enum { POOL_MAX, POOL_AVG, POOL_L2 } Pool;
typedef enum { POOL_FLOOR, POOL_CEIL } PoolRounding;

typedef struct {
    AssayShape shape; // of the input, logical
    Pool pool;
    Window window; // `define` makes it the whole plane if `is_global`
    PoolRounding rounding;
    bool excludes_padding, is_global;
    AssayType type;
    AssayLayout layout;
    Quantisation quantisation;
    AssayTensor src, dst;
} PoolingLayer;

// A window along one axis: its real pixels, and what a mean divides by.
typedef struct {
    Interval pixels;
    int divisor;
} PoolSide;

static inline PoolSide pool_side(const PoolingLayer *op, int start, int kernel, int size,
                                 int end_pad) {
    const Interval pixels = interval_within((Interval){start, start + kernel}, size);
    const int padded = assay_min(kernel, size + end_pad - start);
    return (PoolSide){pixels, op->excludes_padding ? interval_size(pixels) : padded};
}

static inline PoolSide pool_columns(const PoolingLayer *op, int x) {
    return pool_side(op, window_column(&op->window, x, 0), op->window.kernel.width, op->shape.width,
                     op->window.pad.right);
}

static inline PoolSide pool_rows(const PoolingLayer *op, int y) {
    return pool_side(op, window_row(&op->window, y, 0), op->window.kernel.height, op->shape.height,
                     op->window.pad.bottom);
}

double pooling_layer_element(const void *args, int tensor, AssayPoint at);
double pooling_layer_bound(const void *args, const AssayElement *element);

#endif
