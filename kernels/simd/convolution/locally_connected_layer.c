// Each weight is used only once for each image, so reading the weights limits the speed. They are
// therefore packed in their own type, in the order of use. The windows at one position are copied
// out, and each result is a dot product.
#include "reference/locally_connected_layer.h"

#include "kernels/simd/convolution/convolution_plan.h"
#include "kernels/simd/ramp.h"

// The dot products of this many output channels and images are computed together.
enum { OUTPUTS = 4, IMAGES = VECTOR_BYTES == 32 ? 2 : 4 };

typedef struct {
    Correlation job;
    int depth;   // a window's elements, rounded up to whole vectors
    int outputs; // rounded up to a multiple of OUTPUTS
    const char *weights;
    const float *bias;
    Workspace windows;
} Plan;

static void copy_window(const Plan *plan, AssayPoint place, float *to) {
    const Correlation *job = &plan->job;
    const Window *window = &job->window;
    const int channels = group_inputs(job);
    Crop crop = {{window_column(window, place.x, 0), window_row(window, place.y, 0), 0, place.n},
                 channels,
                 window->kernel.width,
                 window->kernel.height,
                 window->dilation.height};
    f32_store(to + plan->depth - F32_LANES, f32_splat(0));
    if (window->dilation.width == 1) {
        PER_ISA(copy_padded)(to, &job->src, crop);
        return;
    }
    crop.columns = crop.rows = 1;
    for (int tap = 0; tap < window_taps(window); tap++, to += channels) {
        crop.at.x = window_column(window, place.x, tap % window->kernel.width);
        crop.at.y = window_row(window, place.y, tap / window->kernel.width);
        PER_ISA(copy_padded)(to, &job->src, crop);
    }
}

// Gives results[image][output].
SPECIALISED void dot_products(AssayType type, int images, const void *weights, const float *windows,
                              ptrdiff_t depth, float results[IMAGES][F32_LANES]) {
    assert(images <= IMAGES && depth % F32_LANES == 0);
    vf32 sums[IMAGES * OUTPUTS];
#pragma GCC unroll 16
    for (int i = 0; i < images * OUTPUTS; i++)
        sums[i] = f32_splat(0);
    for (ptrdiff_t k = 0; k < depth; k += F32_LANES) {
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < images * OUTPUTS; i++)
            sums[i] =
                f32_fma(reals_load(type, weights, k * OUTPUTS + i % OUTPUTS * F32_LANES, F32_LANES),
                        f32_load(windows + i / OUTPUTS * depth + k), sums[i]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < images * OUTPUTS; i++)
        results[i / OUTPUTS][i % OUTPUTS] = f32_sum_lanes(sums[i]);
}

SPECIALISED void connect_images(AssayType type, int images, const Plan *plan, AssayPoint at,
                                float *windows) {
    const AssayShape shape = assay_logical_shape(&plan->job.dst);
    const VectorRamp ramp = vector_ramp(plan->job.activation);
    const ptrdiff_t first = ((ptrdiff_t)at.y * shape.width + at.x) * plan->outputs;
    for (int i = 0; i < images; i++)
        copy_window(plan, (AssayPoint){at.x, at.y, 0, at.n + i},
                    windows + (ptrdiff_t)i * plan->depth);
    char *dst = logical_address(&plan->job.dst, at);
    float results[IMAGES][F32_LANES] = {{0}};
    for (int o = 0; o < shape.channels; o += OUTPUTS) {
        dot_products(type, images, plan->weights + (first + o) * plan->depth * number_size(type),
                     windows, plan->depth, results);
        const vf32 bias = reals_load(ASSAY_F32, plan->bias, first + o, OUTPUTS);
        for (int i = 0; i < images; i++)
            reals_store(type, dst, i * plan->job.dst.batch_stride + o,
                        assay_min(shape.channels - o, OUTPUTS),
                        f32_ramp(&ramp, f32_load(results[i]) + bias));
    }
}

SPECIALISED void connect_as(AssayType type, const Plan *plan, AssayRange positions) {
    const AssayShape shape = assay_logical_shape(&plan->job.dst);
    float *windows = thread_workspace(plan->windows, positions);
    for (int position = positions.first; position < positions.end; position++) {
        AssayPoint at = {position % shape.width, position / shape.width};
        for (; at.n + IMAGES <= shape.batches; at.n += IMAGES)
            connect_images(type, IMAGES, plan, at, windows);
        for (; at.n < shape.batches; at.n++)
            connect_images(type, 1, plan, at, windows);
    }
}

static void connect_positions(const void *context, AssayRange positions) {
    const Plan *plan = context;
    if (plan->job.src.type == ASSAY_F16)
        connect_as(ASSAY_F16, plan, positions);
    else
        connect_as(ASSAY_F32, plan, positions);
}

// Each OUTPUTS filters are interleaved, a vector at a time. `slot` is the filter's index after the
// outputs of each position have been rounded up.
static void pack_filter(const Plan *plan, char *weights, int filter, ptrdiff_t slot) {
    const Correlation *job = &plan->job;
    const int channels = group_inputs(job);
    const ptrdiff_t first = (slot - slot % OUTPUTS) * plan->depth + slot % OUTPUTS * F32_LANES;
    for (int tap = 0, k = 0; tap < window_taps(&job->window); tap++)
        for (int c = 0; c < channels; c++, k++)
            assay_store(job->src.type, weights,
                        first + (ptrdiff_t)(k - k % F32_LANES) * OUTPUTS + k % F32_LANES,
                        (double)correlation_weight(job, filter, tap, c));
}

static Work plan_positions(AssayCall *call, const Correlation *job) {
    const AssayShape shape = assay_logical_shape(&job->dst);
    const int positions = shape.width * shape.height;
    Plan *plan = assay_keep(call, sizeof *plan);
    *plan = (Plan){*job, assay_round_up(window_taps(&job->window) * group_inputs(job), F32_LANES),
                   assay_round_up(shape.channels, OUTPUTS)};
    const size_t slots = (size_t)positions * (size_t)plan->outputs;
    const size_t bytes = slots * (size_t)(plan->depth * number_size(job->src.type));
    char *weights = memset(assay_keep(call, bytes), 0, bytes);
    float *bias = memset(assay_keep(call, slots * sizeof(float)), 0, slots * sizeof(float));
    for (int position = 0; position < positions; position++)
        for (int o = 0; o < shape.channels; o++) {
            const ptrdiff_t slot = (ptrdiff_t)position * plan->outputs + o;
            pack_filter(plan, weights, position * shape.channels + o, slot);
            if (job->bias.shape.width > 0)
                bias[slot] = (float)assay_get(&job->bias, (AssayPoint){o, position});
        }
    plan->weights = weights;
    plan->bias = bias;
    plan->windows = workspace(call, (size_t)plan->depth * IMAGES);
    return (Work){plan, connect_positions, positions};
}

static void prepare(AssayCall *call) {
    const Correlation job = layer_correlation(call->args);
    call->state = PER_ISA(convolution_prepare)(call, &job, plan_positions, ASSAY_NHWC);
}

ASSAY_KERNELS({"LocallyConnectedLayer", BACKEND, "default", prepare, PER_ISA(convolution_run),
               .tile = {OUTPUTS, IMAGES, F32_LANES}})
