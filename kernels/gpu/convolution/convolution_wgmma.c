// F16 convolutions on the tensor cores of sm_90a. They sum in F32, as the other kernels do.
#include "kernels/gpu/convolution/convolution_plan.h"

#include "kernels/gpu/matrix_units/hopper_product.h"

enum { MOST_TILE_COLUMNS = 256 };

// What a window map can describe.
enum { MOST_MAPPED_REACH = 127, MOST_MAPPED_STRIDE = 8 };

// The copy engine takes whole steps of channels. Past the last it gives zeros, but not past those
// of a group.
static bool suits_copy_engine(const Correlation *job) {
    const Window *window = &job->window;
    const AssayPair reach = window_reach(window);
    const AssayPad pad = window->pad;
    const int widest =
        assay_max(assay_max(assay_max(reach.width, reach.height), assay_max(pad.left, pad.right)),
                  assay_max(pad.top, pad.bottom));
    const int inputs = group_inputs(job);
    const int spare = assay_round_up(inputs, HOPPER_SIDE) - inputs;
    return spare <= (job->groups == 1 ? inputs : 0) && widest <= MOST_MAPPED_REACH &&
           assay_max(window->stride.width, window->stride.height) <= MOST_MAPPED_STRIDE;
}

static int tap_depth(const Correlation *job) {
    return assay_round_up(group_inputs(job), suits_copy_engine(job) ? HOPPER_SIDE : PACKET_HALVES);
}

// The box holds the first taps of the windows. A kernel that gathers has no use for the map.
static AssayArg windows_arg(const Correlation *job, const AssayTensor *src, int rows) {
    const Window *window = suits_copy_engine(job) ? &job->window : &POINTWISE_WINDOW;
    const AssayPair reach = window_reach(window);
    const AssayPad pad = window->pad;
    return assay_arg_window_map(
        src, rows, (AssayPair){-pad.left, -pad.top},
        (AssayPair){pad.right + 1 - reach.width, pad.bottom + 1 - reach.height}, window->stride);
}

// A batch for each group, with a row for each of its outputs. NULL skips the case.
static const AssayTensor *keep_weights(AssayCall *call, const Correlation *job) {
    const int taps = window_taps(&job->window);
    const int inputs = group_inputs(job);
    AssayTensor packed = assay_tensor(
        job->src.type, (AssayShape){taps * tap_depth(job), group_outputs(job), 1, job->groups});
    packed.data = staged_weights(call, assay_bytes(&packed) / sizeof(float));
    if (!packed.data)
        return NULL;
    for (int output = 0; output < assay_rows(packed.shape); output++)
        for (int tap = 0; tap < taps; tap++)
            for (int c = 0; c < inputs; c++)
                assay_store(packed.type, assay_row(&packed, output), tap * tap_depth(job) + c,
                            (double)correlation_weight(job, output, tap, c));
    const AssayTensor *weights = assay_gpu_keep(call, packed.type, packed.shape, packed.data);
    free(packed.data);
    return weights;
}

void convolution_wgmma(AssayCall *call, const Correlation *job) {
    const AssayTensor *weights = keep_weights(call, job);
    if (!weights)
        return;
    const AssayShape size = assay_logical_shape(&job->dst);
    const AssaySteps steps = assay_logical_steps(&job->dst);
    const AssayTensor *src = channels_in_whole_packets(call, &job->src, job->groups);
    const AssayTensor *bias =
        assay_gpu_keep(call, ASSAY_F32, (AssayShape){size.channels + MOST_TILE_COLUMNS, 1, 1, 1},
                       keep_bias(call, job, MOST_TILE_COLUMNS));
    const Window *window = &job->window;
    const Ramp ramp = fused_ramp(job->activation);
    AssayLaunch launch = {
        .source = "convolution_wgmma",
        .entry = "convolution_wgmma",
        .defines = {{"SLOPES", ramp.slope != 1}},
        .args = {assay_arg_tensor(&job->dst), assay_arg_tensor(src), assay_arg_tensor(bias),
                 assay_arg_shape(size),
                 assay_arg_int4((int)steps.x, (int)steps.y, (int)steps.z, (int)steps.n),
                 assay_arg_shape(assay_logical_shape(&job->src)),
                 assay_arg_int4(window->kernel.width, window->kernel.height, window->dilation.width,
                                window->dilation.height),
                 assay_arg_int4(window->stride.width, window->stride.height, window->pad.left,
                                window->pad.top),
                 assay_arg_int(tap_depth(job)), assay_arg_int(group_outputs(job)),
                 assay_arg_float(ramp.slope), assay_arg_float(ramp.low),
                 assay_arg_float(ramp.high)}};
    const HopperProduct product = {size.width * size.height * size.batches,
                                   group_outputs(job),
                                   weights->shape.width,
                                   job->groups,
                                   weights,
                                   .a_along_depth = true,
                                   .b_along_depth = true,
                                   .gathers = !suits_copy_engine(job),
                                   .stores_packets = job->dst.layout == ASSAY_NHWC &&
                                                     has_whole_packets(&job->dst) &&
                                                     group_outputs(job) % PACKET_HALVES == 0};
    const HopperTiling tiling = hopper_tiling(call, &product);
    // The copy engine is slow to fill rows with zeros.
    const int copied_rows = assay_min(product.rows, tiling.rows);
    ADD_ARGS(&launch, windows_arg(job, src, copied_rows), assay_arg_int(copied_rows));
    hopper_product(call, launch, &product, tiling);
}

static void plan(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    convolution_wgmma(call, &job);
}

ASSAY_KERNELS({"ConvolutionLayer", "CUDA", "wgmma", plan, .supports = "DataType == F16",
               .features = HOPPER_FEATURE, .tile = {HOPPER_SIDE, HOPPER_SIDE, PACKET_HALVES},
               .tune = HOPPER_TUNING})
