#include "reference/remap.h"

WarpPosition remap_position(const void *args, AssayPoint at) {
    const Remap *op = args;
    const AssayPoint in_map = {at.x, at.y};
    return (WarpPosition){assay_get(&op->map_x, in_map), assay_get(&op->map_y, in_map)};
}

double remap_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Remap *op = args;
    return warp_sample(&op->warp, at, remap_position(op, at));
}

// Positions are given and not computed, so they do not drift.
double remap_bound(const void *args, const AssayElement *element) {
    const Remap *op = args;
    return warp_bound(&op->warp, element, remap_position(op, element->at), (WarpPosition){0, 0});
}
