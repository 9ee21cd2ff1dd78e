#include "reference/gaussian_pyramid.h"

// Every step is whole, so there is no error to bound.
void gaussian_pyramid_reference(const void *args) {
    const GaussianPyramid *op = args;
    const AssayTensor *levels = op->dst.levels;
    for (int row = 0; row < assay_rows(op->shape); row++)
        for (AssayPoint at = assay_row_start(op->shape, row); at.x < op->shape.width; at.x++)
            assay_set(&levels[0], at, assay_get(&op->src, at));
    for (int i = 1; i < op->levels; i++)
        pyramid_halve(&levels[i], &levels[i - 1], op->border);
}
