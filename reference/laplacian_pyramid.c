#include "reference/laplacian_pyramid.h"

#include <stdlib.h>

// Writes the levels from `level` on, given that level of the Gaussian pyramid.
static void split(const LaplacianPyramid *op, int level, const AssayTensor *image) {
    const bool is_last = level == op->levels - 1;
    for (int row = 0; row < assay_rows(image->shape); row++) {
        for (AssayPoint at = assay_row_start(image->shape, row); at.x < image->shape.width;
             at.x++) {
            const double blur = pyramid_blur(image, op->border, at);
            assay_set(&op->dst.levels[level], at, assay_get(image, at) - blur);
            if (is_last)
                assay_set(&op->residue, at, blur);
        }
    }
    if (is_last)
        return;
    const AssayTensor next = pyramid_new_image(assay_halved(image->shape));
    pyramid_halve(&next, image, op->border);
    split(op, level + 1, &next);
    free(next.data);
}

// Every step is whole, so there is no error to bound.
void laplacian_pyramid_reference(const void *args) {
    const LaplacianPyramid *op = args;
    split(op, 0, &op->src);
}
