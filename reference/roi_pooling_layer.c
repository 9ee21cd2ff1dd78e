#include "reference/roi_pooling_layer.h"

double roi_pooling_layer_element(const void *args, int tensor, AssayPoint at) {
    (void)tensor;
    const RoiPoolingLayer *op = args;
    const AssayPoint bin = assay_logical_point(&op->dst, at);
    const uint16_t *region = assay_row(&op->regions, bin.n);
    if (region[REGION_BATCH] >= op->shape.batches)
        return 0;
    const Box whole = region_box(op, region);
    const Box box = {region_bin(whole.columns, bin.x, op->pooled.width, op->shape.width),
                     region_bin(whole.rows, bin.y, op->pooled.height, op->shape.height)};
    const BoxTotals totals = box_totals(&op->src, box, bin.z, region[REGION_BATCH]);
    return totals.count > 0 ? totals.largest : 0;
}
