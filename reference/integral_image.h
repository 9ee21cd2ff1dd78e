// IntegralImage: dst(x, y) = the sum of src over columns 0 to x and rows 0 to y, ends included.
// src is U8, and dst is U32 of the same shape. Each plane is summed alone. Sums wrap round at 2^32,
// which takes more than 2^24 pixels, so differences of them still give the sums of boxes.
#ifndef ASSAY_REFERENCE_INTEGRAL_IMAGE_H
#define ASSAY_REFERENCE_INTEGRAL_IMAGE_H

#include <assay/tensor.h>

typedef struct {
    AssayShape shape;
    AssayTensor src, dst;
} IntegralImage;

void integral_image_reference(const void *args);

#endif
