// The window of a NormalizationLayer along the axes in memory, so that one kernel serves every Norm
// and both layouts.
#ifndef ASSAY_KERNELS_COMMON_NORMALIZATION_WINDOW_H
#define ASSAY_KERNELS_COMMON_NORMALIZATION_WINDOW_H

#include "kernels/common/joined_rows.h"
#include "reference/normalization_layer.h"

#include <assay/layout.h>

typedef struct {
    AssayTensor dst, src; // rows are joined where no window crosses them
    AssayPoint radii;
    float factor; // multiplies the sum of squares
} StoredWindow;

static inline StoredWindow stored_window(const NormalizationLayer *op) {
    const AssayPoint radii = assay_stored_point(&op->src, normalization_radii(op));
    AssayTensor views[] = {op->dst, op->src};
    join_rows(views, ASSAY_COUNT(views), radii.x > 0 || radii.y > 0 ? 1 : 2);
    return (StoredWindow){views[0], views[1], radii, op->alpha / (float)normalization_terms(op)};
}

#endif
