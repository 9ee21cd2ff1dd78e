#include "reference/copy.h"

double copy_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Copy *op = args;
    return assay_get(&op->src, at);
}
