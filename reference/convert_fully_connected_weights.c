#include "reference/convert_fully_connected_weights.h"

double convert_fully_connected_weights_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const ConvertFullyConnectedWeights *op = args;
    const int pixels = op->shape.width * op->shape.height;
    const int channels = op->shape.channels;
    const int from = op->trained == ASSAY_NCHW ? at.x % channels * pixels + at.x / channels
                                               : at.x % pixels * channels + at.x / pixels;
    return assay_get(&op->src, (AssayPoint){from, at.y});
}
