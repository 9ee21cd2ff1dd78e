// Bins are too narrow to fill a vector, so vectors run along the channels. NCHW tensors are
// transposed to NHWC and back.
#include "reference/roi_pooling_layer.h"

#include "kernels/simd/layers/pool.h"
#include "kernels/simd/moves/layouts.h"

typedef struct {
    AssayTensor dst, src; // in NHWC
} Plan;

// A work item is one row of a region's bins.
SPECIALISED void pool_bins(AssayType type, const AssayCall *call, AssayRange range) {
    const RoiPoolingLayer *op = call->args;
    const Plan *plan = call->state;
    const AssayShape shape = op->shape;
    PixelBox box = {.column_bytes = plan->src.stride * number_size(type),
                    .row_bytes = plan->src.plane_stride * number_size(type)};
    for (int item = range.first; item < range.end; item++) {
        const int index = item / op->pooled.height;
        const int y = item % op->pooled.height;
        const uint16_t *region = assay_row(&op->regions, index);
        const Box whole = region_box(op, region);
        const Interval rows = region_bin(whole.rows, y, op->pooled.height, shape.height);
        box.rows = region[REGION_BATCH] < shape.batches ? interval_size(rows) : 0;
        for (int x = 0; x < op->pooled.width; x++) {
            const Interval columns = region_bin(whole.columns, x, op->pooled.width, shape.width);
            char *dst = number_address(type, &plan->dst, (AssayPoint){0, x, y, index});
            box.columns = interval_size(columns);
            if (box.columns == 0 || box.rows == 0) {
                memset(dst, 0, (size_t)(shape.channels * number_size(type)));
                continue;
            }
            const AssayPoint corner = {0, columns.first, rows.first, region[REGION_BATCH]};
            box.corner = number_address(type, &plan->src, corner);
            pool_box((PoolKind){type, POOL_MAX}, box, dst, shape.channels);
        }
    }
}

static void task(const AssayCall *call, AssayRange range) {
    const RoiPoolingLayer *op = call->args;
    if (op->type == ASSAY_F16)
        pool_bins(ASSAY_F16, call, range);
    else
        pool_bins(ASSAY_F32, call, range);
}

static void prepare(AssayCall *call) {
    const RoiPoolingLayer *op = call->args;
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){in_layout(call, &op->dst, ASSAY_NHWC), in_layout(call, &op->src, ASSAY_NHWC)};
}

static void run(const AssayCall *call) {
    const RoiPoolingLayer *op = call->args;
    const Plan *plan = call->state;
    convert_layout(call, &plan->src, &op->src);
    assay_parallel(call, op->region_count * op->pooled.height, task);
    convert_layout(call, &op->dst, &plan->dst);
}

ASSAY_KERNELS({"ROIPoolingLayer", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {POOL_TILE}})
