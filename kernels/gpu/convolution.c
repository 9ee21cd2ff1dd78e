#include "reference/convolution.h"

#include "kernels/gpu/filter.h"
#include "kernels/reciprocal.h"

enum { SIDE = CONVOLUTION_MAX_SIZE };

// Copies rows of weights, each centred in a row of the table.
static void pack(int32_t table[][SIDE], const AssayTensor *weights) {
    const int margin = (SIDE - weights->shape.width) / 2;
    for (AssayPoint at = {0}; at.y < weights->shape.height; at.y++)
        for (at.x = 0; at.x < weights->shape.width; at.x++)
            table[at.y][margin + at.x] = (int32_t)assay_get(weights, at);
}

// The table holds the mask, or a separable one's row and then its column.
static void plan(AssayCall *call) {
    const Convolution *op = call->args;
    int32_t table[SIDE][SIDE] = {0};
    pack(table, op->separable ? &op->row : &op->mask);
    if (op->separable)
        pack(table + 1, &op->column);
    const AssayTensor *weights =
        assay_gpu_keep(call, ASSAY_S32, (AssayShape){SIDE * SIDE, 1, 1, 1}, table);
    const Reciprocal reciprocal = reciprocal_of(op->divisor);
    const AssayLaunch launch = {
        .source = "convolution",
        .entry = "convolution",
        .defines = {{"S16", op->type == ASSAY_S16}, {"SEPARABLE", op->separable}},
        .args = {assay_arg_tensor(&op->dst), assay_arg_tensor(&op->src), assay_arg_tensor(weights),
                 assay_arg_int4(op->kernel.width / 2, op->kernel.height / 2, reciprocal.factor,
                                reciprocal.shift)}};
    gpu_filter_launch(call, &launch, op->shape, op->border);
}

ASSAY_KERNELS({"Convolution", "GPU", "default", .prepare = plan,
               .tile = {FILTER_TILE_WIDTH, FILTER_TILE_HEIGHT}})
