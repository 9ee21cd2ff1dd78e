#include "reference/depth_convert_layer.h"

#include <math.h>

double depth_convert_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const DepthConvertLayer *op = args;
    const double value = assay_get(&op->src, at);
    const double factor = 1 << op->shift;
    if (op->out_type != ASSAY_U8)
        return value * factor;
    const double shifted = floor(value / factor);
    if (op->policy == DEPTH_WRAP)
        return shifted - 256 * floor(shifted / 256);
    return fmin(fmax(shifted, 0), UINT8_MAX);
}
