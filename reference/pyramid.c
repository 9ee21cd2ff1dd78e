#include "reference/pyramid.h"

#include "core/base.h"
#include "reference/neighbourhood.h"

#include <math.h>

AssayTensor pyramid_new_image(AssayShape shape) {
    AssayTensor image = assay_tensor(ASSAY_U8, shape);
    image.data = allocate(assay_bytes(&image), 1);
    return image;
}

double pyramid_blur(const AssayTensor *image, Border border, AssayPoint at) {
    static const int BINOMIAL[] = {1, 4, 6, 4, 1};
    return floor(neighbourhood_sum(image, border, at, 5, BINOMIAL, BINOMIAL) / 256);
}

void pyramid_halve(const AssayTensor *dst, const AssayTensor *src, Border border) {
    for (int row = 0; row < assay_rows(dst->shape); row++) {
        for (AssayPoint at = assay_row_start(dst->shape, row); at.x < dst->shape.width; at.x++) {
            const AssayPoint kept = {2 * at.x + pyramid_phase(src->shape.width),
                                     2 * at.y + pyramid_phase(src->shape.height), at.z, at.n};
            assay_set(dst, at, pyramid_blur(src, border, kept));
        }
    }
}
