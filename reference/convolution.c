#include "reference/convolution.h"

#include <math.h>

static double weight(const Convolution *op, int i, int j) {
    if (op->separable)
        return assay_get(&op->row, (AssayPoint){i}) * assay_get(&op->column, (AssayPoint){j});
    return assay_get(&op->mask, (AssayPoint){i, j});
}

// The sum is an integer below 2^30. So a quotient that is not an integer differs from one by at
// least 2^-30 of its size, which a double resolves, and there is no error to bound.
double convolution_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Convolution *op = args;
    double sum = 0;
    for (int j = 0; j < op->kernel.height; j++) {
        for (int i = 0; i < op->kernel.width; i++) {
            const AssayPoint from = {at.x + i - op->kernel.width / 2,
                                     at.y + j - op->kernel.height / 2, at.z, at.n};
            sum += weight(op, i, j) * border_get(&op->src, op->border, from);
        }
    }
    return trunc(sum / op->divisor);
}
