// Direct convolution for NCHW, as a matrix product. A row of a holds the weights of one output
// channel, and a row of b is an input plane shifted by one tap. Vectors run along pixels, so they
// are full however few channels there are.
//
// Each thread copies a band of input rows with its padding. A stride s splits each plane into s x s
// phases (a polyphase decomposition), so that neighbouring outputs read neighbouring inputs.
// Vectors run across the ends of rows, and the results that fall in the padding are dropped.
#include "kernels/simd/convolution/convolution_plan.h"

enum { BAND_PIXELS = 8 * TILE_COLUMNS };

// All taps are applied to this many channels at a time, while those are in the L1 cache.
enum { RUN_CHANNELS = 32 };

typedef struct {
    Correlation job;
    const float *weights, *bias;
    Strip strip;
    int depth;
    int band_rows, bands; // the rows in a band, and the bands in an output image
    int part, parts;      // the output channels in a work item, and the items in a band
    AssayPair phases;
    int pitch, extra_rows; // a phase's width, and how many more rows it has than the output
    ptrdiff_t phase_size, result_size;
    Workspace spare, copies, sums, results;
} Plan;

SPECIALISED void take_every(int step, float *restrict to, const float *restrict from, int count) {
    for (ptrdiff_t x = 0; x < count; x++)
        to[x] = from[x * step];
}

// Copies the rows of one vertical phase, and splits their columns into the horizontal phases.
static void copy_phases(const Plan *plan, Crop crop, float *to, float *spare) {
    const int step = plan->job.window.stride.width;
    PER_ISA(copy_padded)(step == 1 ? to : spare, &plan->job.src, crop);
    for (int phase = 0; step > 1 && phase < plan->phases.width; phase++, to += plan->phase_size)
        if (step == 2)
            take_every(2, to, spare + phase, crop.rows * plan->pitch);
        else
            take_every(step, to, spare + phase, crop.rows * plan->pitch);
}

// `at` is the band's first output pixel, with its group in place of a channel.
static void copy_band(const Plan *plan, AssayPoint at, int rows, AssayRange range) {
    const Window *window = &plan->job.window;
    const int inputs = group_inputs(&plan->job);
    Crop crop = {
        {0}, 1, plan->pitch * window->stride.width, rows + plan->extra_rows, window->stride.height};
    float *to = thread_workspace(plan->copies, range);
    for (int c = 0; c < inputs; c++)
        for (int phase = 0; phase < plan->phases.height; phase++) {
            crop.at = (AssayPoint){-window->pad.left, window_row(window, at.y, 0) + phase,
                                   at.z * inputs + c, at.n};
            copy_phases(plan, crop, to, thread_workspace(plan->spare, range));
            to += plan->phases.width * plan->phase_size;
        }
}

static void store_band(const Plan *plan, AssayPoint at, int rows, int outputs, const float *from) {
    const AssayTensor *dst = &plan->job.dst;
    for (int o = 0; o < outputs; o++, at.z++, from += plan->result_size) {
        char *to = assay_address(dst, at);
        for (ptrdiff_t y = 0; y < rows; y++)
            narrow_reals(dst->type, to + y * dst->stride * number_size(dst->type),
                         from + y * plan->pitch, dst->shape.width);
    }
}

// A work item computes some of the output channels of one band.
static void convolve_bands(const void *context, AssayRange items) {
    const Plan *plan = context;
    const Correlation *job = &plan->job;
    const int outputs = group_outputs(job);
    float *results = thread_workspace(plan->results, items);
    Strip strip = plan->strip;
    strip.unfinished = thread_workspace(plan->sums, items);
    for (int item = items.first; item < items.end; item++) {
        const int first = item % plan->parts * plan->part;
        const int band = item / plan->parts;
        const int image = band / plan->bands;
        AssayPoint at = {0, band % plan->bands * plan->band_rows, image % job->groups,
                         image / job->groups};
        const int rows = assay_min(job->dst.shape.height - at.y, plan->band_rows);
        if (item == items.first || first == 0)
            copy_band(plan, at, rows, items);
        at.z = at.z * outputs + first;
        strip.rows = assay_min(outputs - first, plan->part);
        strip.a = plan->weights + (ptrdiff_t)at.z * plan->depth;
        strip.row_bias = plan->bias + at.z;
        const int end = assay_round_up((rows - 1) * plan->pitch + job->dst.shape.width, F32_LANES);
        for (int x = 0; x < end; x += TILE_COLUMNS) {
            strip.columns = assay_min(end - x, TILE_COLUMNS);
            strip.b = thread_workspace(plan->copies, items) + x;
            strip.dst = results + x;
            PER_ISA(multiply_strip)(&strip);
        }
        store_band(plan, at, rows, strip.rows, results);
    }
}

// The offset from an output pixel's position in a channel's first phase to its input for this tap.
static ptrdiff_t tap_offset(const Plan *plan, int tap) {
    const Window *window = &plan->job.window;
    const int x = tap % window->kernel.width * window->dilation.width;
    const int y = tap / window->kernel.width * window->dilation.height;
    const int phase = y % window->stride.height * plan->phases.width + x % window->stride.width;
    return phase * plan->phase_size + (ptrdiff_t)(y / window->stride.height) * plan->pitch +
           x / window->stride.width;
}

// Lists the runs, and packs each output's weights in their order.
static void plan_depth(AssayCall *call, Plan *plan) {
    const Correlation *job = &plan->job;
    const int inputs = group_inputs(job);
    const int taps = window_taps(&job->window);
    const int outputs = job->dst.shape.channels;
    float *weights = assay_keep(call, (size_t)outputs * (size_t)plan->depth * sizeof(float));
    Runs *depth = &plan->strip.depth;
    depth->runs = assay_keep(call, sizeof(Run) * taps * assay_ceil_div(inputs, RUN_CHANNELS));
    for (int first = 0, k = 0; first < inputs; first += RUN_CHANNELS)
        for (int tap = 0; tap < taps; tap++) {
            const Run run = {k, first * plan->strip.b_stride + tap_offset(plan, tap),
                             assay_min(inputs - first, RUN_CHANNELS)};
            depth->runs[depth->count++] = run;
            for (int o = 0; o < outputs; o++)
                for (int c = 0; c < run.length; c++)
                    weights[(ptrdiff_t)o * plan->depth + k + c] =
                        correlation_weight(job, o, tap, first + c);
            k += run.length;
        }
    plan->weights = weights;
}

static void plan_bands(const AssayCall *call, Plan *plan) {
    const Correlation *job = &plan->job;
    const AssayShape shape = job->dst.shape;
    const AssayPair stride = job->window.stride;
    const AssayPair reach = window_reach(&job->window);
    plan->phases.width = assay_min(stride.width, reach.width);
    plan->phases.height = assay_min(stride.height, reach.height);
    plan->pitch = shape.width + (reach.width - 1) / stride.width;
    plan->extra_rows = (reach.height - 1) / stride.height;
    plan->band_rows = equal_part(shape.height, assay_ceil_div(BAND_PIXELS, plan->pitch));
    plan->bands = assay_ceil_div(shape.height, plan->band_rows);
    plan->phase_size =
        odd_cache_lines((ptrdiff_t)(plan->band_rows + plan->extra_rows) * plan->pitch);
    plan->result_size = odd_cache_lines((ptrdiff_t)plan->band_rows * plan->pitch);
    const int all_bands = shape.batches * job->groups * plan->bands;
    plan->part = outputs_per_item(call, group_outputs(job), all_bands);
    plan->parts = assay_ceil_div(group_outputs(job), plan->part);
}

Work PER_ISA(convolve_directly)(AssayCall *call, const Correlation *job) {
    assert(job->src.layout == ASSAY_NCHW && job->dst.layout == ASSAY_NCHW);
    Plan *plan = assay_keep(call, sizeof *plan);
    *plan = (Plan){*job, .bias = keep_bias(call, job, 0),
                   .depth = window_taps(&job->window) * group_inputs(job)};
    plan_bands(call, plan);
    plan->strip = (Strip){.a_rows = keep_row_offsets(call, plan->part, plan->depth),
                          .b_stride = plan->phase_size * plan->phases.width * plan->phases.height,
                          .activation = job->activation,
                          .dst_type = ASSAY_F32,
                          .dst_rows = keep_row_offsets(call, plan->part, plan->result_size)};
    plan_depth(call, plan);
    plan->spare = workspace(call, (size_t)plan->phase_size * (size_t)job->window.stride.width);
    plan->copies = workspace(call, (size_t)(plan->strip.b_stride * group_inputs(job) + F32_LANES));
    plan->sums = workspace(call, (size_t)plan->part * TILE_COLUMNS);
    plan->results = workspace(call, (size_t)(plan->part * plan->result_size));
    return (Work){plan, convolve_bands,
                  job->dst.shape.batches * job->groups * plan->bands * plan->parts};
}
