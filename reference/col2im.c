#include "reference/col2im.h"

double col2im_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Col2Im *op = args;
    const AssayPoint to = assay_logical_point(&op->dst, at);
    return assay_get(&op->src, (AssayPoint){to.z, to.y * op->shape.width + to.x, to.n});
}
