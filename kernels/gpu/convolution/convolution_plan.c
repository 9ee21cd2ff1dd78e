#include "kernels/gpu/convolution/convolution_plan.h"

#include "kernels/gpu/layer.h"

// convolution_tiled arranges a group as 16 work-items across the outputs and 8 down the pixels. A
// tile has a pixel for every two work-items.
enum { GROUP = 128, LEAST_TILED_GROUP = 16 };

// With fewer tiles than this, the depth is sliced to fill a large GPU.
enum { BUSY_GROUPS = 512 };

// A thinner slice costs more in partial sums than it gains, and a lesser depth takes less time than
// the launch that would add them up.
enum { MIN_SLICE = 64, MIN_SLICED_DEPTH = 256 };

// Limits where has_short_loops() is true. They leave room for inner loops.
enum { SOFTWARE_ROUNDS = 8192, MAX_SOFTWARE_SLICE = 2048 };

bool convolution_loops_fit(const AssayCall *call, double rounds) {
    const bool fit = !has_short_loops(call) || rounds <= SOFTWARE_ROUNDS;
    if (!fit)
        assay_skip(call, "the sums are too long for a software shader's loops");
    return fit;
}

bool convolution_can_tile(const AssayCall *call) {
    return assay_gpu_group(call, GROUP) >= LEAST_TILED_GROUP;
}

// Weights are packed on the host first, which would take gigabytes before the device refused them.
static bool can_index(const AssayCall *call, double elements) {
    if (elements > INT32_MAX)
        assay_skip(call, "a buffer of %.0f elements is past the reach of an index", elements);
    return elements <= INT32_MAX;
}

static const AssayTensor *keep_floats(AssayCall *call, int width, int height, const float *data) {
    return assay_gpu_keep(call, ASSAY_F32, (AssayShape){width, height, 1, 1}, data);
}

AssayLaunch convolution_launch(AssayCall *call, const Correlation *job, const char *source,
                               const char *entry) {
    const AssayShape output = assay_logical_shape(&job->dst);
    const AssayTensor *bias =
        keep_floats(call, output.channels + QUAD, 1, keep_bias(call, job, QUAD));
    return (AssayLaunch){
        .source = source,
        .entry = entry,
        .uses = "ramp convolution_plan",
        .args = {
            assay_output("dst", &job->dst), assay_input("src", &job->src),
            assay_viewed(ASSAY_WORDS, assay_input("bias", bias)), assay_shape("dst_shape", output),
            assay_shape("src_shape", assay_logical_shape(&job->src)),
            assay_flag("is_nhwc", job->src.layout == ASSAY_NHWC), assay_int("groups", job->groups),
            assay_int("inputs", group_inputs(job)), assay_int("outputs", group_outputs(job)),
            WINDOW_ARGS(job->window), RAMP_ARGS(job->activation)}};
}

void convolution_launch_grid(AssayCall *call, AssayLaunch *launch, AssayShape grid) {
    assay_add_arg(launch, assay_shape("grid", grid));
    launch->local[0] = assay_gpu_group(call, GROUP);
    gpu_launch_groups(call, launch, assay_ceil_div((int)assay_elements(grid), launch->local[0]));
}

AssayShape convolution_blocks(const Correlation *job) {
    const AssayShape shape = assay_logical_shape(&job->dst);
    return (AssayShape){assay_ceil_div(shape.width, QUAD), shape.height,
                        assay_ceil_div(shape.channels, QUAD), shape.batches};
}

const AssayTensor *convolution_scratch(AssayCall *call, const AssayTensor *image) {
    AssayTensor *scratch = assay_keep(call, sizeof *scratch);
    *scratch = *assay_gpu_scratch(call, ASSAY_F32, image->shape);
    scratch->layout = image->layout;
    return scratch->data ? scratch : NULL;
}

static int padded_depth(const Correlation *job) {
    const int depth = window_taps(&job->window) * assay_round_up(group_inputs(job), QUAD);
    return assay_round_up(depth, CONVOLUTION_STEP);
}

const AssayTensor *convolution_weights(AssayCall *call, const Correlation *job, int group_pitch) {
    const int inputs = group_inputs(job);
    const int outputs = group_outputs(job);
    const ptrdiff_t width = assay_round_up(job->groups * group_pitch, QUAD);
    const int depth = padded_depth(job);
    float *packed = can_index(call, (double)width * depth)
                        ? staged_weights(call, (size_t)(width * depth))
                        : NULL;
    if (!packed)
        return NULL;
    for (int o = 0; o < job->groups * outputs; o++) {
        float *column = packed + (ptrdiff_t)(o / outputs) * group_pitch + o % outputs;
        for (int tap = 0; tap < window_taps(&job->window); tap++)
            for (int c = 0; c < inputs; c++)
                column[(tap * assay_round_up(inputs, QUAD) + c) * width] =
                    correlation_weight(job, o, tap, c);
    }
    const AssayTensor *weights = keep_floats(call, (int)width, depth, packed);
    free(packed);
    return weights;
}

// For each four rows of the weights: the tap's column and row in the window, the elements from the
// window's first to theirs, and how many of the four exist. The shaders read one step past the end.
static const AssayTensor *keep_taps(AssayCall *call, const Correlation *job) {
    const Window *window = &job->window;
    const AssaySteps steps = assay_logical_steps(&job->src);
    const int inputs = group_inputs(job);
    const int tap_quads = assay_ceil_div(inputs, QUAD);
    const int quads = (padded_depth(job) + CONVOLUTION_STEP) / QUAD;
    AssayPoint *taps = assay_keep(call, (size_t)quads * sizeof *taps);
    for (int i = 0; i < window_taps(window) * tap_quads; i++) {
        const int x = i / tap_quads % window->kernel.width * window->dilation.width;
        const int y = i / tap_quads / window->kernel.width * window->dilation.height;
        const int first = i % tap_quads * QUAD;
        taps[i] =
            (AssayPoint){x, y, (int)(x * steps.x + y * steps.y + first * steps.z), inputs - first};
    }
    return assay_gpu_keep(call, ASSAY_S32, (AssayShape){QUAD * quads, 1, 1, 1}, taps);
}

typedef struct {
    int pitch, pixels; // of a row as the tiles count them, and in all
    AssayPair tiles;
    int depth, slices, group;
} Tiling;

// In NCHW a work-item stores four pixels of a row at once, so rows count as whole fours.
static Tiling choose_tiling(const AssayCall *call, const Correlation *job) {
    const AssayShape shape = assay_logical_shape(&job->dst);
    Tiling tiling = {assay_round_up(shape.width, job->dst.layout == ASSAY_NCHW ? QUAD : 1)};
    tiling.pixels = tiling.pitch * shape.height * shape.batches;
    const int depth = padded_depth(job);
    // On a CPU, the work-items that have no pixel take as long as the others.
    const bool wants_low_tile = assay_gpu_info(call).is_software && depth > MAX_SOFTWARE_SLICE &&
                                tiling.pixels <= LEAST_TILED_GROUP / 2;
    const int wanted_group = wants_low_tile ? LEAST_TILED_GROUP : GROUP;
    tiling.group = assay_max(assay_gpu_group(call, wanted_group), LEAST_TILED_GROUP);
    tiling.tiles = (AssayPair){assay_ceil_div(tiling.pixels, tiling.group / 2),
                               assay_ceil_div(group_outputs(job), CONVOLUTION_TILE)};
    const int wanted = BUSY_GROUPS / tiling.tiles.width / tiling.tiles.height / job->groups;
    const int slices = depth < MIN_SLICED_DEPTH ? 1 : assay_clamp(wanted, 1, depth / MIN_SLICE);
    tiling.depth = assay_round_up(assay_ceil_div(depth, slices), CONVOLUTION_STEP);
    if (has_short_loops(call))
        tiling.depth = assay_min(tiling.depth, MAX_SOFTWARE_SLICE);
    tiling.slices = assay_ceil_div(depth, tiling.depth);
    return tiling;
}

static bool launch_tiled(AssayCall *call, const Correlation *job, Tiling tiling, bool pointwise,
                         const AssayTensor *sums) {
    const AssayTensor *weights =
        convolution_weights(call, job, assay_round_up(group_outputs(job), QUAD));
    if (!weights)
        return false;
    const AssayTensor *sums_or_spare =
        sums ? sums : assay_gpu_scratch(call, ASSAY_F32, (AssayShape){QUAD, 1, 1, 1});
    AssayLaunch launch = convolution_launch(call, job, "convolution_tiled", "convolution_tiled");
    launch.defines[0] = (AssayDefine){"POINTWISE", pointwise};
    launch.defines[1] = (AssayDefine){"ALIGNED", has_aligned_quads(&job->src, group_inputs(job))};
    assay_add_arg(&launch, assay_viewed(ASSAY_PACKETS, assay_output("sums", sums_or_spare)));
    assay_add_arg(&launch, assay_viewed(ASSAY_PACKETS, assay_input("weights", weights)));
    assay_add_arg(&launch,
                  assay_viewed(ASSAY_PACKETS, assay_input("tap_table", keep_taps(call, job))));
    assay_add_arg(&launch, assay_flag("writes_sums", sums != NULL));
    assay_add_arg(&launch, assay_int("row_pitch", tiling.pitch));
    assay_add_arg(&launch, assay_int("depth", padded_depth(job)));
    assay_add_arg(&launch, assay_int("slice_depth", tiling.depth));
    launch.local[0] = tiling.group;
    launch.global[0] = tiling.tiles.width * tiling.group;
    launch.global[1] = tiling.tiles.height;
    launch.global[2] = tiling.slices * job->groups;
    assay_gpu_launch(call, &launch);
    return true;
}

const AssayTensor *convolution_tiled_sums(AssayCall *call, const Correlation *job, bool pointwise) {
    const Tiling tiling = choose_tiling(call, job);
    const AssayShape shape = assay_logical_shape(&job->dst);
    const int channels = job->groups * assay_round_up(group_outputs(job), QUAD);
    const AssayTensor wanted = {
        .shape = {channels, shape.width, shape.height * shape.batches, tiling.slices}};
    const AssayTensor *sums = convolution_scratch(call, &wanted);
    return sums && launch_tiled(call, job, tiling, pointwise, sums) ? sums : NULL;
}

void convolution_tiled(AssayCall *call, const Correlation *job, bool pointwise) {
    const Tiling tiling = choose_tiling(call, job);
    // GLES stores F16 in pairs, which two groups must not share.
    const bool shares_words = job->dst.type == ASSAY_F16 && job->dst.layout == ASSAY_NHWC &&
                              job->groups > 1 && group_outputs(job) % 2 != 0;
    if (tiling.slices == 1 && !shares_words) {
        launch_tiled(call, job, tiling, pointwise, NULL);
        return;
    }
    const AssayTensor *sums = convolution_tiled_sums(call, job, pointwise);
    if (sums)
        convolution_gather(call, job, sums, false);
}

void convolution_gather(AssayCall *call, const Correlation *job, const AssayTensor *sums,
                        bool spreads) {
    Correlation own = *job;
    if (!spreads)
        own.window = POINTWISE_WINDOW;
    const AssayPair reach = window_reach(&own.window);
    const int height = sums->shape.channels / job->dst.shape.batches;
    const int slices = sums->shape.batches;
    const int across =
        assay_min(assay_ceil_div(reach.width, own.window.stride.width), sums->shape.height);
    const int down = assay_min(assay_ceil_div(reach.height, own.window.stride.height), height);
    if (!convolution_loops_fit(call, (double)QUAD * across * down * slices))
        return;
    AssayLaunch launch = convolution_launch(call, &own, "convolution_layer", "convolution_gather");
    assay_add_arg(&launch, assay_input("sums", sums));
    assay_add_arg(&launch, assay_pair("sums_size", (AssayPair){sums->shape.height, height}));
    assay_add_arg(&launch, assay_int("slices", slices));
    assay_add_arg(&launch, assay_int("group_pitch", sums->shape.width / job->groups));
    AssayShape grid = convolution_blocks(job);
    if (job->dst.layout == ASSAY_NHWC)
        grid.width = assay_logical_shape(&job->dst).width;
    convolution_launch_grid(call, &launch, grid);
}
