// Depth is counted in quads, each of up to four channels under one tap. Work-items sum a slice of
// it. They finish the results themselves if there is one slice and their outputs fill whole words
// of dst. Otherwise the sums go to scratch memory, in the order of dst, for a second launch.
#include "kernels/gpu/gemm/lowp_product.h"

#include "kernels/common/views.h"
#include "kernels/gpu/layer.h"

enum { GROUP = 128, BUSY_GROUPS = 512 };

// A thinner slice costs more in partial sums than it gains. llvmpipe ends a shader's loops after
// 65,535 rounds in all.
enum { MIN_SLICE_QUADS = 16, MAX_SOFTWARE_SLICE_QUADS = 512 };

// The arguments up to this place are those of both launches.
enum { OUTPUT_ARGS = 5 };

// The weights by output, channel, tap and group.
static AssayTensor weights_by_output(AssayCall *call, const ConvolutionLayer *op) {
    const AssayTensor *weights = &op->layer.weights;
    const int width = weights->shape.width;
    const AssayShape shape = {op->out_channels / op->groups, weights->shape.channels,
                              window_taps(&op->window), op->groups};
    if (weights->batch_stride == 1 && assay_planes(shape) == 1)
        return view_strided(weights, shape, weights->plane_stride, 0, 0);
    uint8_t *packed = assay_keep(call, assay_elements(shape));
    for (int row = 0; row < assay_rows(shape); row++) {
        const AssayPoint at = assay_row_start(shape, row);
        const uint8_t *first = assay_address(
            weights, (AssayPoint){at.z % width, at.z / width, at.y, at.n * shape.width});
        for (ptrdiff_t x = 0; x < shape.width; x++)
            packed[(ptrdiff_t)row * shape.width + x] = first[x * weights->batch_stride];
    }
    return *assay_gpu_keep(call, weights->type, shape, packed);
}

static AssayArg arg_bias(AssayCall *call, const ConvolutionLayer *op) {
    if (op->layer.has_bias)
        return assay_arg_tensor(&op->layer.bias);
    const int32_t *zeros = assay_keep(call, (size_t)op->out_channels * sizeof *zeros);
    return assay_arg_tensor(
        assay_gpu_keep(call, ASSAY_S32, (AssayShape){op->out_channels, 1, 1, 1}, zeros));
}

static int slice_quads(const AssayCall *call, int quads, int64_t groups_in_slice) {
    const AssayGpuInfo gpu = assay_gpu_info(call);
    const int wanted = (int)(BUSY_GROUPS / groups_in_slice);
    const int slices = assay_max(assay_min(wanted, quads / MIN_SLICE_QUADS), 1);
    const int size = assay_round_up(assay_ceil_div(quads, slices), LOWP_STEP / 4);
    return gpu.is_gles && gpu.is_software ? assay_min(size, MAX_SOFTWARE_SLICE_QUADS) : size;
}

void gpu_lowp_product(AssayCall *call, const ConvolutionLayer *op) {
    const WeightedLayer *layer = &op->layer;
    const Window window = op->window;
    const AssayShape out = assay_logical_shape(&layer->dst);
    const int rows = out.width * out.height * out.batches;
    const int columns = op->out_channels / op->groups;
    const int depth = layer->weights.shape.channels;
    const int quads = window_taps(&window) * assay_ceil_div(depth, 4);
    const bool is_tiled = rows > LOWP_FEW_ROWS;
    const int down = is_tiled ? assay_ceil_div(rows, LOWP_SIDE) : rows;
    const int across = assay_ceil_div(columns, is_tiled ? LOWP_SIDE : 4 * GROUP);
    const int slice = slice_quads(call, quads, (int64_t)down * across * op->groups);
    const int slices = assay_ceil_div(quads, slice);
    const bool is_planar = layer->dst.layout == ASSAY_NCHW;
    const bool is_final = slices == 1 && !is_planar && (op->groups == 1 || columns % 4 == 0);
    const AssayShape sums = is_planar ? (AssayShape){rows, out.channels, slices, 1}
                                      : (AssayShape){out.channels, rows, slices, 1};
    const AssayTensor *partial =
        assay_gpu_scratch(call, ASSAY_S32, is_final ? (AssayShape){4, 1, 1, 1} : sums);
    const AssayTensor weights = weights_by_output(call, op);
    AssayLaunch launch = {
        .source = "lowp_product",
        .entry = is_tiled ? "lowp_tiled" : "lowp_rows",
        .uses = "layer",
        .defines = {{"REQUANTISES", layer->dst.type != ASSAY_S32}},
        .args = {assay_arg_tensor(&layer->dst), assay_arg_tensor(partial), arg_bias(call, op),
                 arg_requantiser(&layer->requantiser),
                 assay_arg_int4(slices, is_planar, is_final, 0), assay_arg_tensor(&layer->src),
                 assay_arg_tensor(&weights), arg_steps(&layer->src),
                 assay_arg_int4(layer->shape.width, layer->shape.height, out.width, out.height),
                 assay_arg_int4(window.kernel.width, depth, window.pad.left, window.pad.top),
                 assay_arg_int4(window.stride.width, window.stride.height, window.dilation.width,
                                window.dilation.height),
                 assay_arg_int4(columns, rows, quads, slice),
                 assay_arg_int4(layer->src.zero_point, layer->weights.zero_point, 0, 0),
                 arg_sign_bit(&layer->src)},
        .global = {down * GROUP, across, slices * op->groups},
        .local = {GROUP}};
    assay_gpu_launch(call, &launch);
    if (is_final)
        return;
    launch.entry = "lowp_finish";
    memset(launch.args + OUTPUT_ARGS, 0, (ASSAY_MAX_ARGS - OUTPUT_ARGS) * sizeof *launch.args);
    assay_gpu_launch_rows(call, &launch, layer->dst.shape, 4);
}
