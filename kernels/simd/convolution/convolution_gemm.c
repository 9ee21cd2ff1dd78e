// Implicit GEMM for NHWC. A row of a is the window of one output pixel, and b holds the weights.
// Each thread copies a band of one group's input with its padding, so that each row of a window is
// contiguous.
#include "kernels/simd/convolution/convolution_plan.h"

// A band has enough pixels to repay fetching the weights, and stays in the L2 cache.
enum { MIN_BAND = 10 * TILE_ROWS, MAX_BAND = 40 * TILE_ROWS, BAND_FLOATS = 1 << 16 };

typedef struct {
    Correlation job;
    Filters filters;
    const float *bias;
    Strip strip;
    int band_rows, bands; // the rows in a band, and the bands in an output image
    int copied_width;     // 0 if the input is read in place
    Workspace copies, sums;
} Plan;

static int input_rows(const Window *window, int output_rows) {
    return (output_rows - 1) * window->stride.height + window_reach(window).height;
}

// `at` is the band's first output pixel, with its group in place of a channel.
static const float *band_input(const Plan *plan, AssayPoint at, int rows, float *copy) {
    const Correlation *job = &plan->job;
    const int inputs = group_inputs(job);
    const AssayPoint from = {window_column(&job->window, 0, 0), window_row(&job->window, at.y, 0),
                             at.z * inputs, at.n};
    if (plan->copied_width == 0)
        return logical_address(&job->src, from);
    const Crop crop = {from, inputs, plan->copied_width, input_rows(&job->window, rows), 1};
    PER_ISA(copy_padded)(copy, &job->src, crop);
    return copy;
}

// The rows of the window that fall inside the image for output row y. It always keeps at least one.
static AssayRange rows_inside(const Correlation *job, int y) {
    const int height = assay_logical_shape(&job->src).height;
    AssayRange rows = {0, job->window.kernel.height};
    while (rows.first + 1 < rows.end && window_row(&job->window, y, rows.first) < 0)
        rows.first++;
    while (rows.first + 1 < rows.end && window_row(&job->window, y, rows.end - 1) >= height)
        rows.end--;
    return rows;
}

// Output rows near the top and the bottom skip the rows of the window that lie in the padding.
static void multiply_band(const Correlation *job, const Strip *band, int top, int rows) {
    const int width = band->rows / rows;
    const int runs = band->depth.count / job->window.kernel.height;
    for (int y = 0, end = 0; y < rows; y = end) {
        const AssayRange inside = rows_inside(job, top + y);
        AssayRange next = inside;
        while (end < rows && next.first == inside.first && next.end == inside.end)
            next = rows_inside(job, top + ++end);
        Strip strip = *band;
        strip.rows = (end - y) * width;
        strip.a_rows += y * width;
        strip.dst_rows += y * width;
        strip.depth =
            (Runs){band->depth.runs + inside.first * runs, (inside.end - inside.first) * runs};
        PER_ISA(multiply_strip)(&strip);
    }
}

// A work item computes one panel of output channels for one band.
static void multiply_bands(const void *context, AssayRange items) {
    const Plan *plan = context;
    const Correlation *job = &plan->job;
    const Filters *filters = &plan->filters;
    const AssayShape shape = assay_logical_shape(&job->dst);
    const int outputs = group_outputs(job);
    Strip strip = plan->strip;
    strip.unfinished = thread_workspace(plan->sums, items);
    for (int item = items.first; item < items.end; item++) {
        const int panel = item % filters->panels;
        const int band = item / filters->panels;
        const int image = band / plan->bands;
        AssayPoint at = {0, band % plan->bands * plan->band_rows, image % job->groups,
                         image / job->groups};
        const int rows = assay_min(shape.height - at.y, plan->band_rows);
        if (item == items.first || panel == 0)
            strip.a = band_input(plan, at, rows, thread_workspace(plan->copies, items));
        strip.b = filters->data + (at.z * filters->panels + panel) * filters->panel_size;
        strip.rows = rows * shape.width;
        strip.columns = assay_min(outputs - panel * filters->width, filters->width);
        at.z = at.z * outputs + panel * filters->width;
        strip.column_bias = plan->bias + at.z;
        strip.dst = logical_address(&job->dst, at);
        multiply_band(job, &strip, at.y, rows);
    }
}

static int choose_band_rows(const AssayCall *call, const Correlation *job) {
    const AssayShape shape = assay_logical_shape(&job->dst);
    const AssayPair stride = job->window.stride;
    const int fitting = BAND_FLOATS / group_inputs(job) / stride.width / stride.height;
    const int shared = shape.width * shape.height / call->threads;
    const int pixels = assay_clamp(assay_min(fitting, shared), MIN_BAND, MAX_BAND);
    return equal_part(shape.height, pixels / shape.width);
}

// `steps` are those of the input that the strip reads, which may be the padded copy.
static Strip plan_strip(AssayCall *call, const Plan *plan, AssaySteps steps) {
    const Correlation *job = &plan->job;
    const Window *window = &job->window;
    const AssayPair band = {assay_logical_shape(&job->dst).width, plan->band_rows};
    const AssaySteps places = {steps.x * window->stride.width, steps.y * window->stride.height};
    const AssaySteps taps = {steps.x * window->dilation.width, steps.y * window->dilation.height};
    const int adjoining = window->dilation.width == 1 ? window->kernel.width : 1;
    const AssayPair stretches = {window->kernel.width / adjoining, window->kernel.height};
    return (Strip){.depth = PER_ISA(keep_runs)(call, stretches, taps, adjoining * group_inputs(job),
                                               plan->filters.width),
                   .a_rows = PER_ISA(keep_offsets)(call, band, places),
                   .b_stride = plan->filters.width,
                   .streams_b = true,
                   .activation = job->activation,
                   .dst_type = job->dst.type,
                   .dst_rows = PER_ISA(keep_offsets)(call, band, assay_logical_steps(&job->dst))};
}

static Work prepare(AssayCall *call, const Correlation *job, bool copies) {
    assert(job->src.layout == ASSAY_NHWC && job->dst.layout == ASSAY_NHWC);
    const AssayShape shape = assay_logical_shape(&job->dst);
    const Window *window = &job->window;
    Plan *plan = assay_keep(call, sizeof *plan);
    *plan = (Plan){*job, PER_ISA(pack_filters)(call, job, 1), keep_bias(call, job, F32_LANES),
                   .band_rows = choose_band_rows(call, job)};
    plan->bands = assay_ceil_div(shape.height, plan->band_rows);
    if (copies)
        plan->copied_width = (shape.width - 1) * window->stride.width + window_reach(window).width;
    const AssaySteps copied = {group_inputs(job),
                               (ptrdiff_t)group_inputs(job) * plan->copied_width};
    plan->strip = plan_strip(call, plan, copies ? copied : assay_logical_steps(&job->src));
    plan->copies = workspace(call, (size_t)(copied.y * input_rows(window, plan->band_rows)));
    plan->sums = workspace(call, (size_t)plan->band_rows * (size_t)shape.width * TILE_COLUMNS);
    return (Work){plan, multiply_bands,
                  shape.batches * job->groups * plan->bands * plan->filters.panels};
}

Work PER_ISA(convolve_by_gemm)(AssayCall *call, const Correlation *job) {
    return prepare(call, job, true);
}

Work PER_ISA(convolve_pixels)(AssayCall *call, const Correlation *job) {
    assert(is_pointwise(&job->window));
    return prepare(call, job, job->src.type != ASSAY_F32);
}
