// NormalizePlanarYUVLayer: dst = (src - mean) / std.
//
// `mean` and `std` are constant rows, with an element for each channel.
#ifndef ASSAY_REFERENCE_NORMALIZE_PLANAR_YUV_LAYER_H
#define ASSAY_REFERENCE_NORMALIZE_PLANAR_YUV_LAYER_H

#include <assay/operator.h>

typedef struct {
    AssayShape shape; // logical
    AssayType type;
    AssayLayout layout;
    AssayTensor src, mean, std, dst;
} NormalizePlanarYuvLayer;

double normalize_planar_yuv_layer_element(const void *args, int tensor, AssayPoint at);
double normalize_planar_yuv_layer_bound(const void *args, const AssayElement *element);

#endif
