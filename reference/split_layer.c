#include "reference/split_layer.h"

double split_layer_element(const void *args, int tensor, AssayPoint at) {
    const SplitLayer *op = args;
    const int part = tensor - 1;
    AssayPoint from = assay_logical_point(&op->dst[part], at);
    from.z += split_start(op, part);
    return assay_get_logical(&op->src, from);
}
