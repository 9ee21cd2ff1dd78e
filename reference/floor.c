#include "reference/floor.h"

#include <math.h>

double floor_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Floor *op = args;
    return floor(assay_get(&op->src, at));
}
