// Remap: dst(x, y) is src sampled at (map_x(x, y), map_y(x, y)), as warp.h describes.
//
// The maps are F32, with the width and height of Shape. They serve every plane, where the Compute
// Library's have a plane for each. That library also lacks the REPLICATE border.
#ifndef ASSAY_REFERENCE_REMAP_H
#define ASSAY_REFERENCE_REMAP_H

#include "reference/warp.h"

typedef struct {
    Warp warp;
    AssayTensor map_x, map_y;
} Remap;

WarpPosition remap_position(const void *args, AssayPoint at);
double remap_element(const void *args, int tensor, AssayPoint at);
double remap_bound(const void *args, const AssayElement *element);

#endif
