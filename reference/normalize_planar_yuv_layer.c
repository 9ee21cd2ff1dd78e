#include "reference/normalize_planar_yuv_layer.h"

#include "reference/accuracy.h"

#include <assay/layout.h>

static double of_channel(const NormalizePlanarYuvLayer *op, const AssayTensor *row, AssayPoint at) {
    return assay_get(row, (AssayPoint){assay_logical_point(&op->src, at).z});
}

double normalize_planar_yuv_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const NormalizePlanarYuvLayer *op = args;
    return (assay_get(&op->src, at) - of_channel(op, &op->mean, at)) / of_channel(op, &op->std, at);
}

// A kernel may multiply x and the mean separately by 1 / std, which takes a division and two
// roundings.
double normalize_planar_yuv_layer_bound(const void *args, const AssayElement *element) {
    const NormalizePlanarYuvLayer *op = args;
    const AssayPoint at = element->at;
    const double size = fabs(assay_get(&op->src, at)) + fabs(of_channel(op, &op->mean, at));
    return size / fabs(of_channel(op, &op->std, at)) * (DIVISION_ERROR + ULP);
}
