// The input pixels behind each output pixel of Scale, for the tables of CPU and GPU kernels alike.
#ifndef ASSAY_KERNELS_COMMON_SCALE_TAPS_H
#define ASSAY_KERNELS_COMMON_SCALE_TAPS_H

#include "reference/scale.h"

// The input pixels along one axis. They reach at most one pixel into the border at either end.
typedef struct {
    int first, count;
    float fraction; // the weight of the second pixel, for BILINEAR
} Taps;

// The taps of output pixel i, on an axis that is resized from `in` pixels to `out`. Positions are
// offset by one pixel, so that none is negative and integer division rounds down.
static inline Taps scale_taps(const Scale *op, int64_t in, int64_t out, int64_t i) {
    const int64_t pixel = 2 * out;
    const int64_t centred = op->sampling == SCALE_CENTER;
    if (scale_method(op) == SCALE_NEAREST)
        return (Taps){(int)((2 * i + centred) * in / pixel), 1};
    if (scale_method(op) == SCALE_BILINEAR) {
        const int64_t position = (2 * i + centred) * in + (2 - centred) * out;
        return (Taps){(int)(position / pixel) - 1, 2,
                      (float)((double)(position % pixel) / (double)pixel)};
    }
    const int64_t centre = (2 * i + 1) * in + out;
    const int middle = (int)(centre / pixel) - 1;
    const int reach = (int)((in + pixel - 1) / pixel);
    const int first = assay_max(middle - reach, -1);
    const int last = assay_min(middle + reach, (int)in - (centre % pixel != 0));
    return (Taps){first, last - first + 1};
}

static inline Taps scale_column_taps(const Scale *op, int x) {
    return scale_taps(op, op->shape.width, op->out_shape.width, x);
}

static inline Taps scale_row_taps(const Scale *op, int y) {
    return scale_taps(op, op->shape.height, op->out_shape.height, y);
}

// No AREA window holds more pixels than this.
static inline int64_t scale_largest_window(const Scale *op) {
    return (int64_t)(assay_ceil_div(op->shape.width, op->out_shape.width) + 2) *
           (assay_ceil_div(op->shape.height, op->out_shape.height) + 2);
}

#endif
