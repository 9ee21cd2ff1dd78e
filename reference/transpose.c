#include "reference/transpose.h"

double transpose_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Transpose *op = args;
    return assay_get(&op->src, (AssayPoint){at.y, at.x, at.z, at.n});
}
