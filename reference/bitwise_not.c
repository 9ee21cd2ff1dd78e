#include "reference/bitwise_not.h"

double bitwise_not_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const BitwiseNot *op = args;
    return UINT8_MAX - assay_get(&op->src, at);
}
