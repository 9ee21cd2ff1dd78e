#include "reference/depth_concatenate_layer.h"

double depth_concatenate_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const DepthConcatenateLayer *op = args;
    const AssayPoint to = assay_logical_point(&op->dst, at);
    int input = op->inputs - 1;
    while (op->origins[input].z > to.z)
        input--;
    const AssayPoint origin = op->origins[input];
    const AssayPoint from = {to.x - origin.x, to.y - origin.y, to.z - origin.z, to.n};
    const AssayShape shape = op->shapes[input];
    if (from.x < 0 || from.x >= shape.width || from.y < 0 || from.y >= shape.height)
        return op->dst.zero_point;
    return assay_get_logical(&op->src[input], from);
}
