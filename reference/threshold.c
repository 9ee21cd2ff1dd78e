#include "reference/threshold.h"

double threshold_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const Threshold *op = args;
    const double pixel = assay_get(&op->src, at);
    const bool passes = op->rule == THRESHOLD_BINARY ? pixel > op->threshold
                                                     : pixel >= op->threshold && pixel <= op->upper;
    return passes ? op->true_value : op->false_value;
}
