#include "reference/reshape_layer.h"

double reshape_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const ReshapeLayer *op = args;
    const AssayTensor dense = assay_tensor(op->type, op->dst.shape);
    const int place = (int)assay_index(&dense, at);
    AssayPoint from = assay_row_start(op->src.shape, place / op->src.shape.width);
    from.x = place % op->src.shape.width;
    return assay_get(&op->src, from);
}
