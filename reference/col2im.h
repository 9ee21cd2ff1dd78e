// Col2Im: turns the product of Im2Col's rows and a layer's weights back into an image of `shape`.
//
// src has a row of channels for each pixel, in reading order, and a plane for each batch. As in
// ACL, nothing overlaps and nothing is added: this is a transposition for NCHW, and a copy for
// NHWC.
#ifndef ASSAY_REFERENCE_COL2IM_H
#define ASSAY_REFERENCE_COL2IM_H

#include <assay/layout.h>

typedef struct {
    AssayShape shape; // of the output, logical
    AssayType type;
    AssayLayout layout;
    AssayTensor src, dst;
} Col2Im;

double col2im_element(const void *args, int tensor, AssayPoint at);

#endif
