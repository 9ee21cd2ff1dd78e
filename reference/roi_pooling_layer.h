// ROIPoolingLayer: cuts each region into Pooled bins, and takes the maximum of each in each
// channel.
//
// `regions` is U16, with a row (batch, x1, y1, x2, y2) for each, and dst has a batch for each. As
// in ACL, a region starts at column round(x1 * SpatialScale) and is round((x2 - x1) * SpatialScale)
// wide, but at least 1. The products are F32, and halves go up. Bin i of n starts i * width / n
// columns in, rounded down, and ends where the next starts. ACL takes that quotient in F32, and
// here it is exact. Caffe's regions include x2, and its bins overlap.
//
// Bins are clipped to the image. One that is empty gives 0, as do those of a batch that is absent.
#ifndef ASSAY_REFERENCE_ROI_POOLING_LAYER_H
#define ASSAY_REFERENCE_ROI_POOLING_LAYER_H

#include "reference/box.h"

#include <assay/operator.h>

enum { REGION_BATCH, REGION_X1, REGION_Y1, REGION_X2, REGION_Y2, REGION_FIELDS };

typedef struct {
    AssayShape shape; // of the input, logical
    int region_count;
    AssayPair pooled;
    float spatial_scale;
    AssayType type;
    AssayLayout layout;
    AssayTensor src, regions, dst;
} RoiPoolingLayer;

// A region along one axis, in the input's pixels.
static inline Interval region_side(const RoiPoolingLayer *op, int low, int high) {
    const int first = (int)roundf((float)low * op->spatial_scale);
    const int size = (int)roundf((float)(high - low) * op->spatial_scale);
    return (Interval){first, first + assay_max(size, 1)};
}

static inline Box region_box(const RoiPoolingLayer *op, const uint16_t *region) {
    return (Box){region_side(op, region[REGION_X1], region[REGION_X2]),
                 region_side(op, region[REGION_Y1], region[REGION_Y2])};
}

static inline Interval region_bin(Interval side, int bin, int bins, int image_size) {
    const int size = interval_size(side);
    return interval_within(
        (Interval){side.first + bin * size / bins, side.first + (bin + 1) * size / bins},
        image_size);
}

double roi_pooling_layer_element(const void *args, int tensor, AssayPoint at);

#endif
