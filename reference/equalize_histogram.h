// EqualizeHistogram: spreads the levels of a U8 tensor, all planes together, over 0 to 255.
//
//   dst = 255 * (cdf(src) - first) / (pixels - first), rounded to nearest
//
// cdf(v) counts the pixels not above v, and `first` those at the darkest level that occurs. A flat
// image is unchanged. The divisor is OpenVX's and OpenCV's; ACL's reference of 2018 has pixels - 1.
#ifndef ASSAY_REFERENCE_EQUALIZE_HISTOGRAM_H
#define ASSAY_REFERENCE_EQUALIZE_HISTOGRAM_H

#include <assay/operator.h>

typedef struct {
    AssayShape shape;
    AssayTensor src, dst;
} EqualizeHistogram;

void equalize_histogram_reference(const void *args);
double equalize_histogram_bound(const void *args, const AssayElement *element);

#endif
