#include "reference/convolution.h"

#include "kernels/common/reciprocal.h"
#include "kernels/gpu/image/filter.h"

// Copies rows of weights, each centred in a row of `side`.
static void pack(int32_t *table, int side, const AssayTensor *weights) {
    const int margin = (side - weights->shape.width) / 2;
    for (AssayPoint at = {0}; at.y < weights->shape.height; at.y++)
        for (at.x = 0; at.x < weights->shape.width; at.x++)
            table[at.y * side + margin + at.x] = (int32_t)assay_get(weights, at);
}

// The table holds the mask, centred in a square, or a separable one's row and then its column.
static void plan(AssayCall *call) {
    const Convolution *op = call->args;
    const int side = assay_max(op->kernel.width, op->kernel.height);
    int32_t table[CONVOLUTION_MAX_SIZE * CONVOLUTION_MAX_SIZE] = {0};
    if (op->separable) {
        pack(table, side, &op->row);
        pack(table + side, side, &op->column);
    } else {
        pack(table + (ptrdiff_t)(side - op->kernel.height) / 2 * side, side, &op->mask);
    }
    const AssayTensor *weights =
        assay_gpu_keep(call, ASSAY_S32, (AssayShape){side * side, 1, 1, 1}, table);
    const Reciprocal reciprocal = reciprocal_of(op->divisor);
    const AssayLaunch launch = {.source = "convolution",
                                .defines = {{"SEPARABLE", op->separable},
                                            {"S16", op->type == ASSAY_S16},
                                            {"ONLY_SHIFTS", op->divisor == 1 << reciprocal.shift}},
                                .args = {assay_output("dst", &op->dst),
                                         assay_input("table", weights),
                                         assay_int("reciprocal_factor", reciprocal.factor),
                                         assay_int("reciprocal_shift", reciprocal.shift)}};
    gpu_filter_strips(call, &launch, &op->src, op->border, side / 2);
}

ASSAY_KERNELS({"Convolution", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_STRIP}})
