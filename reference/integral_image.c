#include "reference/integral_image.h"

void integral_image_reference(const void *args) {
    const IntegralImage *op = args;
    for (int row = 0; row < assay_rows(op->shape); row++) {
        double along_row = 0;
        for (AssayPoint at = assay_row_start(op->shape, row); at.x < op->shape.width; at.x++) {
            const AssayPoint above = {at.x, at.y - 1, at.z, at.n};
            along_row += assay_get(&op->src, at);
            const double sum = along_row + (at.y > 0 ? assay_get(&op->dst, above) : 0);
            assay_set(&op->dst, at, (uint32_t)(uint64_t)sum);
        }
    }
}
