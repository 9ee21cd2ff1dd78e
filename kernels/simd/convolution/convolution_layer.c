// The floating-point kernels of ConvolutionLayer and DirectConvolutionLayer, and the choice among
// them.
#include "kernels/simd/convolution/convolution_plan.h"

enum { MOVE_COST = 8 }; // to move one vector to the other layout

// More weights than this, in bytes, stay in no core's own cache.
enum { NEAR_WEIGHTS = 2 << 20 };

typedef struct {
    const char *name;
    Algorithm *algorithm;
    AssayLayout layout;
    const Winograd *form;
} Variant;

static const Variant GEMM = {"gemm", PER_ISA(convolve_by_gemm), ASSAY_NHWC};
static const Variant DIRECT = {"direct", PER_ISA(convolve_directly), ASSAY_NCHW};
static const Variant SMALL_WINOGRAD = {"winograd_2x2", PER_ISA(convolve_by_winograd_2x2),
                                       ASSAY_NHWC, &WINOGRAD_2X2};
static const Variant LARGE_WINOGRAD = {"winograd_4x4", PER_ISA(convolve_by_winograd_4x4),
                                       ASSAY_NHWC, &WINOGRAD_4X4};
static const Variant WIDE_WINOGRAD = {"winograd_2x2_5x5", PER_ISA(convolve_by_winograd_2x2_5x5),
                                      ASSAY_NHWC, &WINOGRAD_2X2_5X5};
static const Variant POINTWISE[] = {
    [ASSAY_NCHW] = {"pointwise", PER_ISA(convolve_planes), ASSAY_NCHW},
    [ASSAY_NHWC] = {"pointwise", PER_ISA(convolve_by_gemm), ASSAY_NHWC},
};

static double vectors(int floats) {
    return assay_ceil_div(floats, F32_LANES);
}

static double fetch_cost(const Correlation *job, int products) {
    const double weights = (double)products * group_inputs(job) * group_outputs(job) * job->groups;
    return weights * sizeof(float) > NEAR_WEIGHTS ? far_fetch_cost() : FETCH_COST;
}

// Estimates the cost of one group. Fetching weights overlaps the arithmetic, so only the longer of
// the two counts.
static double estimate(const Correlation *job, const Variant *variant) {
    const AssayShape src = assay_logical_shape(&job->src);
    const AssayShape dst = assay_logical_shape(&job->dst);
    const int inputs = group_inputs(job);
    const int outputs = group_outputs(job);
    const double pixels = (double)dst.width * dst.height * dst.batches;
    const double depth = (double)window_taps(&job->window) * inputs;
    const double moved = (double)src.width * src.height * src.batches * vectors(src.channels) +
                         pixels * vectors(dst.channels);
    const double moves = variant->layout == job->src.layout ? 0 : MOVE_COST * moved / job->groups;
    if (variant->form) {
        const AssayPair grid = winograd_tiles(variant->form, job);
        const double tiles = (double)grid.width * grid.height * dst.batches;
        const int elements = variant->form->side * variant->form->side;
        const double products = fmax(tiles, fetch_cost(job, elements)) * inputs * vectors(outputs);
        const double transforms = tiles * TRANSFORM_COST * (vectors(inputs) + vectors(outputs));
        return moves + elements * (products + transforms);
    }
    if (variant->layout == ASSAY_NHWC)
        return moves +
               fmax(pixels, fetch_cost(job, window_taps(&job->window))) * depth * vectors(outputs);
    const int pitch = dst.width + (window_reach(&job->window).width - 1) / job->window.stride.width;
    // A single output channel costs as much as two, because loads then limit the speed.
    return moves + vectors(pitch * dst.height) * dst.batches * depth * assay_max(outputs, 2);
}

static const Variant *cheaper(const Correlation *job, const Variant *a, const Variant *b) {
    return estimate(job, b) < estimate(job, a) ? b : a;
}

// Chooses among the variants that use no Winograd transform.
static const Variant *choose_plain(const Correlation *job) {
    const Variant *best = cheaper(job, &GEMM, &DIRECT);
    const bool is_strided = job->window.stride.width * job->window.stride.height > 1;
    // Only `direct` fills its vectors from several rows of a strided plane.
    if (!is_pointwise(&job->window) || best->layout != job->src.layout ||
        (best == &DIRECT && is_strided))
        return best;
    return &POINTWISE[best->layout];
}

static const Variant *choose(const Correlation *job) {
    const Variant *const others[] = {&SMALL_WINOGRAD, &LARGE_WINOGRAD, &WIDE_WINOGRAD};
    const Variant *best = choose_plain(job);
    for (int i = 0; i < ASSAY_COUNT(others); i++)
        if (winograd_serves(others[i]->form, &job->window))
            best = cheaper(job, best, others[i]);
    return best;
}

static void prepare_variant(AssayCall *call, const Variant *variant) {
    const Correlation job = layer_correlation(call->args);
    call->state = PER_ISA(convolution_prepare)(call, &job, variant->algorithm, variant->layout);
}

static void prepare_choice(AssayCall *call, const Variant *variant) {
    assay_note(call, "chose %s", variant->name);
    if (variant->form)
        assay_set_error_model(call, variant->form->name);
    prepare_variant(call, variant);
}

static void prepare_default(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    prepare_choice(call, choose(&job));
}

static void prepare_plain(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    prepare_choice(call, choose_plain(&job));
}

static void prepare_gemm(AssayCall *call) {
    prepare_variant(call, &GEMM);
}

static void prepare_direct(AssayCall *call) {
    prepare_variant(call, &DIRECT);
}

static void prepare_pointwise(AssayCall *call) {
    const ConvolutionLayer *op = call->args;
    prepare_variant(call, &POINTWISE[op->layer.layout]);
}

static void prepare_winograd_2x2(AssayCall *call) {
    prepare_variant(call, &SMALL_WINOGRAD);
}

static void prepare_winograd_4x4(AssayCall *call) {
    prepare_variant(call, &LARGE_WINOGRAD);
}

static void prepare_winograd_2x2_5x5(AssayCall *call) {
    prepare_variant(call, &WIDE_WINOGRAD);
}

#define RUN PER_ISA(convolution_run)
#define ALONG_OUTPUTS .tile = {TILE_COLUMNS, TILE_ROWS, F32_LANES}
#define ALONG_PIXELS .tile = {TILE_ROWS, TILE_COLUMNS, F32_LANES}

ASSAY_KERNELS({"ConvolutionLayer", BACKEND, "default", prepare_default, RUN,
               .supports = REAL_LAYERS UNLESS_DEPTHWISE, ALONG_OUTPUTS},
              {"ConvolutionLayer", BACKEND, "gemm", prepare_gemm, RUN, .supports = REAL_LAYERS,
               ALONG_OUTPUTS},
              {"ConvolutionLayer", BACKEND, "direct", prepare_direct, RUN, .supports = REAL_LAYERS,
               ALONG_PIXELS},
              {"ConvolutionLayer", BACKEND, "pointwise", prepare_pointwise, RUN,
               .supports = POINTWISE_LAYERS, ALONG_OUTPUTS},
              {"ConvolutionLayer", BACKEND, "winograd_2x2", prepare_winograd_2x2, RUN,
               .supports = WINOGRAD_LAYERS(3), ALONG_OUTPUTS, .error_model = "winograd_2x2"},
              {"ConvolutionLayer", BACKEND, "winograd_4x4", prepare_winograd_4x4, RUN,
               .supports = WINOGRAD_LAYERS(3), ALONG_OUTPUTS, .error_model = "winograd_4x4"},
              {"ConvolutionLayer", BACKEND, "winograd_2x2_5x5", prepare_winograd_2x2_5x5, RUN,
               .supports = WINOGRAD_LAYERS(5), ALONG_OUTPUTS, .error_model = "winograd_2x2_5x5"},
              {"DirectConvolutionLayer", BACKEND, "default", prepare_plain, RUN,
               .supports = REAL_LAYERS UNLESS_DEPTHWISE, ALONG_PIXELS})
