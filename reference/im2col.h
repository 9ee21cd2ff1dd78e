// Im2Col: a row of dst for each place of a window, in reading order, and a plane for each batch.
//
// The row holds what lies under the window, in the order of the input's memory: a channel at a time
// for NCHW, and a pixel at a time for NHWC. The padding is zero, which for a quantised input is
// `offset`. With a bias, each row ends in a 1.
#ifndef ASSAY_REFERENCE_IM2COL_H
#define ASSAY_REFERENCE_IM2COL_H

#include "reference/window.h"

#include <assay/layout.h>

typedef struct {
    AssayShape shape; // logical
    Window window;
    bool has_bias;
    AssayType type;
    AssayLayout layout;
    int offset;
    AssayTensor src, dst;
    AssayPair places;
} Im2Col;

double im2col_element(const void *args, int tensor, AssayPoint at);

#endif
