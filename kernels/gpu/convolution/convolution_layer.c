// The floating-point kernels of ConvolutionLayer and DirectConvolutionLayer, and the choice among
// them.
#include "kernels/gpu/convolution/convolution_plan.h"

#include "kernels/gpu/matrix_units/hopper.h"

// With fewer outputs in a group, most of a tile is empty.
enum { FEW_OUTPUTS = 16 };

// With fewer channels or tiles, moving the transforms costs more than their products save.
enum { WINOGRAD_CHANNELS = 64, WINOGRAD_TILES = CONVOLUTION_TILE / 2 };

static void plan_gemm(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    convolution_tiled(call, &job, false);
}

static void plan_pointwise(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    convolution_tiled(call, &job, true);
}

static void launch_direct(AssayCall *call, const Correlation *job) {
    const int groups_met = group_outputs(job) % QUAD == 0 ? 1 : assay_min(job->groups, QUAD);
    const double steps =
        (double)window_taps(&job->window) * assay_ceil_div(group_inputs(job), QUAD);
    if (!convolution_loops_fit(call, groups_met * steps))
        return;
    const AssayTensor *weights = convolution_weights(call, job, group_outputs(job));
    if (!weights)
        return;
    AssayLaunch launch = convolution_launch(call, job, "convolution_layer", "convolution_direct");
    assay_add_arg(&launch, assay_input("weights", weights));
    convolution_launch_grid(call, &launch, convolution_blocks(job));
}

static void plan_direct(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    launch_direct(call, &job);
}

static void launch_winograd(AssayCall *call, const Correlation *job, Correlation products) {
    const AssayTensor *before = convolution_scratch(call, &products.src);
    const AssayTensor *after = before ? convolution_scratch(call, &products.dst) : NULL;
    if (!after)
        return;
    const AssayPair tiles = winograd_tiles(&WINOGRAD_4X4, job);
    const AssayShape src = assay_logical_shape(&job->src);
    AssayLaunch input = convolution_launch(call, job, "convolution_winograd", "winograd_input");
    assay_add_arg(&input, assay_output("sums", before));
    convolution_launch_grid(call, &input,
                            (AssayShape){tiles.width, tiles.height, src.channels, src.batches});
    products.src = *before;
    products.dst = *after;
    const bool is_all_but_empty =
        assay_min(group_inputs(&products), group_outputs(&products)) < QUAD;
    if (is_all_but_empty || !convolution_can_tile(call))
        launch_direct(call, &products);
    else
        convolution_tiled(call, &products, true);
    AssayLaunch output = convolution_launch(call, job, "convolution_winograd", "winograd_output");
    assay_add_arg(&output, assay_input("sums", after));
    AssayShape blocks = convolution_blocks(job);
    blocks.height = tiles.height;
    convolution_launch_grid(call, &output, blocks);
}

static void plan_winograd(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    const Correlation products = winograd_products(call, &WINOGRAD_4X4, &job);
    if (products.weights.data)
        launch_winograd(call, &job, products);
    free(products.weights.data);
}

// Chooses among those that only sum products.
static void plan_plain(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    if (group_outputs(&job) < FEW_OUTPUTS || !convolution_can_tile(call)) {
        assay_note(call, "chose direct");
        plan_direct(call);
    } else if (suits_hopper(call, job.src.type)) {
        assay_note(call, "chose wgmma");
        convolution_wgmma(call, &job);
    } else {
        assay_note(call, "chose %s", is_pointwise(&job.window) ? "pointwise" : "gemm");
        convolution_tiled(call, &job, is_pointwise(&job.window));
    }
}

static void plan_default(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    const AssayPair tiles = winograd_tiles(&WINOGRAD_4X4, &job);
    if (suits_hopper(call, job.src.type) || !winograd_serves(&WINOGRAD_4X4, &job.window) ||
        assay_min(group_inputs(&job), group_outputs(&job)) < WINOGRAD_CHANNELS ||
        tiles.width * tiles.height * job.src.shape.batches < WINOGRAD_TILES) {
        plan_plain(call);
        return;
    }
    assay_note(call, "chose %s", WINOGRAD_4X4.name);
    assay_set_error_model(call, WINOGRAD_4X4.name);
    plan_winograd(call);
}

#define TILES .tile = {CONVOLUTION_TILE, CONVOLUTION_TILE, CONVOLUTION_STEP}
#define BLOCKS .tile = {QUAD, QUAD, QUAD}

ASSAY_KERNELS({"ConvolutionLayer", "GPU", "default", plan_default,
               .supports = REAL_LAYERS UNLESS_DEPTHWISE, TILES},
              {"ConvolutionLayer", "GPU", "gemm", plan_gemm, .supports = REAL_LAYERS, TILES},
              {"ConvolutionLayer", "GPU", "direct", plan_direct, .supports = REAL_LAYERS, BLOCKS},
              {"ConvolutionLayer", "GPU", "pointwise", plan_pointwise, .supports = POINTWISE_LAYERS,
               TILES},
              {"ConvolutionLayer", "GPU", "winograd_4x4", plan_winograd,
               .supports = WINOGRAD_LAYERS(3), TILES, .error_model = "winograd_4x4"},
              {"DirectConvolutionLayer", "GPU", "default", plan_plain,
               .supports = REAL_LAYERS UNLESS_DEPTHWISE, TILES})
