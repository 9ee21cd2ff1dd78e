// Implicit GEMM for NHWC. A row of a is the window of one output pixel, and b holds the weights.
//
// The output is cut into rectangles, in each of which the same taps fall inside the image. Only
// those are multiplied, so F32 input can be read in place. Otherwise each thread copies a band of
// one group's input with its padding.
#include "kernels/common/claims.h"
#include "kernels/simd/convolution/convolution_plan.h"
#include "kernels/simd/convolution/window_spans.h"
#include "kernels/simd/moves/layouts.h"

// A band has enough pixels to repay fetching the weights, and stays in the L2 cache.
enum { MIN_BAND = 10 * TILE_ROWS, MAX_BAND = 40 * TILE_ROWS, BAND_FLOATS = 1 << 16 };

// The tables for one span of columns. They count from its first pixel, and its first tap.
typedef struct {
    Run *runs;
    int row_runs; // the runs in each row of the window
    const ptrdiff_t *a_rows, *dst_rows;
} Tables;

typedef struct {
    Correlation job;
    Filters filters;
    const float *bias;
    WindowSpans across, down;
    Tables *tables;       // for each span across
    int band_rows, bands; // the most rows in a band, and the bands in an output image
    int pass_rows;        // the rows of the window whose weights are applied together
    int copied_width;     // 0 if the input is read in place
    AssaySteps steps;     // of the input, or of its copy
    int threads;
    Workspace copies, sums;
} Plan;

// One panel of output channels for one band.
typedef struct {
    AssayPoint at; // the first output
    int rows;
    const float *input;
    AssayPair corner; // the column and row of the image that `input` points to
    Strip strip;      // what its rectangles have in common
} Item;

static int input_rows(const Window *window, int output_rows) {
    return (output_rows - 1) * window->stride.height + window_reach(window).height;
}

static void find_input(const Plan *plan, AssayPoint first, Item *item, float *copy) {
    const Correlation *job = &plan->job;
    if (plan->copied_width == 0) {
        item->input = logical_address(&job->src, first);
        return;
    }
    first.x = item->corner.width = window_column(&job->window, 0, 0);
    first.y = item->corner.height = window_row(&job->window, item->at.y, 0);
    const int rows = input_rows(&job->window, item->rows);
    PER_ISA(copy_padded)
    (copy, &job->src, (Crop){first, group_inputs(job), plan->copied_width, rows, 1});
    item->input = copy;
}

static AssayRange overlap(AssayRange a, AssayRange b) {
    return (AssayRange){assay_max(a.first, b.first), assay_min(a.end, b.end)};
}

// Adds the products of some rows of the window, for one rectangle.
static void multiply_rectangle(const Plan *plan, Item *item, int across, WindowSpan down,
                               AssayRange taps) {
    const Correlation *job = &plan->job;
    const WindowSpan *span = &plan->across.items[across];
    const Tables *tables = &plan->tables[across];
    const int width = span->places.end - span->places.first;
    const int height = down.places.end - down.places.first;
    const int x = window_column(&job->window, span->places.first, span->taps.first);
    const int y = window_row(&job->window, down.places.first, taps.first);
    const ptrdiff_t tap = taps.first * job->window.kernel.width + span->taps.first;
    const ptrdiff_t earlier_pixels =
        (down.places.first - item->at.y) * assay_logical_shape(&job->dst).width +
        span->places.first * height;
    Strip strip = item->strip;
    strip.rows = width * height;
    strip.depth = (Runs){tables->runs, (taps.end - taps.first) * tables->row_runs};
    strip.a = item->input + (x - item->corner.width) * plan->steps.x +
              (y - item->corner.height) * plan->steps.y;
    strip.a_rows = tables->a_rows;
    strip.b += tap * group_inputs(job) * strip.b_stride;
    strip.dst = logical_address(
        &job->dst, (AssayPoint){span->places.first, down.places.first, item->at.z, item->at.n});
    strip.dst_rows = tables->dst_rows;
    strip.unfinished += earlier_pixels * TILE_COLUMNS;
    strip.resumes = taps.first > down.taps.first;
    strip.pauses = taps.end < down.taps.end;
    PER_ISA(multiply_strip)(&strip);
    item->strip.streams_b = false;
}

// The first rectangle of a pass is the largest. It fetches the weights, and the others find them in
// the cache.
static void multiply_item(const Plan *plan, Item *item) {
    for (int row = 0; row < plan->job.window.kernel.height; row += plan->pass_rows) {
        item->strip.streams_b = true;
        for (int i = 0; i < plan->down.count; i++) {
            WindowSpan down = plan->down.items[i];
            down.places = overlap(down.places, (AssayRange){item->at.y, item->at.y + item->rows});
            const AssayRange taps = overlap(down.taps, (AssayRange){row, row + plan->pass_rows});
            if (down.places.first < down.places.end && taps.first < taps.end)
                for (int across = 0; across < plan->across.count; across++)
                    multiply_rectangle(plan, item, across, down, taps);
        }
    }
}

static void multiply_items(const void *context, AssayRange items) {
    const Plan *plan = context;
    const Correlation *job = &plan->job;
    const Filters *filters = &plan->filters;
    const int outputs = group_outputs(job);
    const int height = assay_logical_shape(&job->dst).height;
    Item item = {.strip = {.b_stride = filters->width,
                           .activation = job->activation,
                           .dst_type = job->dst.type,
                           .unfinished = thread_workspace(plan->sums, items)}};
    Claims claims = claims_begin(items, plan->threads);
    for (int i, found_band = -1; (i = claim_item(&claims)) >= 0;) {
        const int panel = i % filters->panels;
        const int band = i / filters->panels;
        const int group = band / plan->bands % job->groups;
        const AssayRange rows = assay_share(height, band % plan->bands, plan->bands);
        item.at = (AssayPoint){0, rows.first, group * outputs + panel * filters->width,
                               band / plan->bands / job->groups};
        item.rows = rows.end - rows.first;
        if (band != found_band)
            find_input(plan, (AssayPoint){0, 0, group * group_inputs(job), item.at.n}, &item,
                       thread_workspace(plan->copies, items));
        found_band = band;
        item.strip.b = filters->data + (group * filters->panels + panel) * filters->panel_size;
        item.strip.columns = assay_min(outputs - panel * filters->width, filters->width);
        item.strip.column_bias = plan->bias + item.at.z;
        multiply_item(plan, &item);
    }
}

static Split split_rows(const AssayCall *call, const Correlation *job) {
    const AssayShape shape = assay_logical_shape(&job->dst);
    const AssayPair stride = job->window.stride;
    const int fitting = BAND_FLOATS / group_inputs(job) / stride.width / stride.height;
    const int most_rows = assay_max(assay_clamp(fitting, MIN_BAND, MAX_BAND) / shape.width, 1);
    const Splitting splitting = {.lines = shape.height,
                                 .line_rows = shape.width,
                                 .least_blocks = assay_ceil_div(shape.height, most_rows),
                                 .repeats = shape.batches * job->groups,
                                 .outputs = group_outputs(job),
                                 .fetch_cost = far_fetch_cost(),
                                 .row_cost =
                                     far_fetch_cost() / F32_LANES / window_taps(&job->window)};
    return PER_ISA(choose_split)(&splitting, call->threads);
}

static AssayTensor as_column(const AssayTensor *image, int rows) {
    const AssayShape shape = image->shape;
    return view_strided(image, (AssayShape){shape.width, 1, rows * shape.height, shape.batches},
                        image->stride, image->stride, image->batch_stride);
}

// Bands are whole rows, so they can be cut more finely from a column of pixels. That is possible
// for an image of one row, and for a 1x1 window on rows that adjoin.
static Correlation turned_to_column(const Correlation *job) {
    const Window window = job->window;
    const int rows = assay_logical_shape(&job->src).height;
    const bool is_flat = window.kernel.height == 1 && window.pad.top + window.pad.bottom == 0;
    const bool rows_adjoin = is_pointwise(&window) &&
                             window.stride.width * window.stride.height == 1 &&
                             has_contiguous_rows(&job->src) && has_contiguous_rows(&job->dst);
    if (!is_flat || (rows > 1 && !rows_adjoin))
        return *job;
    const AssayTensor *weights = &job->weights;
    Correlation turned = *job;
    turned.src = as_column(&job->src, rows);
    turned.dst = as_column(&job->dst, rows);
    turned.weights = view_strided(
        weights,
        (AssayShape){1, weights->shape.width, weights->shape.channels, weights->shape.batches}, 1,
        weights->plane_stride, weights->batch_stride);
    turned.window = (Window){{1, window.kernel.width},
                             {1, window.stride.width},
                             {1, window.dilation.width},
                             {0, 0, window.pad.left, window.pad.right}};
    return turned;
}

static Tables plan_tables(AssayCall *call, const Plan *plan, WindowSpan span) {
    const Window *window = &plan->job.window;
    const AssaySteps steps = plan->steps;
    const int inputs = group_inputs(&plan->job);
    const int columns = span.taps.end - span.taps.first;
    const AssayPair pixels = {span.places.end - span.places.first, plan->band_rows};
    const AssaySteps places = {steps.x * window->stride.width, steps.y * window->stride.height};
    const AssaySteps taps = {steps.x * window->dilation.width, steps.y * window->dilation.height};
    const int adjoining = taps.x == inputs ? columns : 1;
    const Runs depth =
        PER_ISA(keep_runs)(call, (AssayPair){columns / adjoining, window->kernel.height}, taps,
                           adjoining * inputs, plan->filters.width);
    const int row_runs = depth.count / window->kernel.height;
    const ptrdiff_t skipped = (ptrdiff_t)(window->kernel.width - columns) * inputs;
    for (int i = 0; i < depth.count; i++)
        depth.runs[i].b += i / row_runs * skipped * plan->filters.width;
    return (Tables){depth.runs, row_runs, PER_ISA(keep_offsets)(call, pixels, places),
                    PER_ISA(keep_offsets)(call, pixels, assay_logical_steps(&plan->job.dst))};
}

// Where pixels do not adjoin, a copy gives longer runs.
static bool reads_in_place(const Plan *plan) {
    const Correlation *job = &plan->job;
    return job->src.type == ASSAY_F32 && !plan->across.reads_padding && !plan->down.reads_padding &&
           (job->window.kernel.width == 1 || job->src.stride == group_inputs(job));
}

static Work plan_work(AssayCall *call, const Correlation *job) {
    const AssayShape src = assay_logical_shape(&job->src);
    const AssayShape dst = assay_logical_shape(&job->dst);
    const Window *window = &job->window;
    const int inputs = group_inputs(job);
    const Split split = split_rows(call, job);
    Plan *plan = assay_keep(call, sizeof *plan);
    *plan = (Plan){
        *job,
        PER_ISA(pack_filters)(call, job, 1, split.width),
        keep_bias(call, job, F32_LANES),
        PER_ISA(window_spans)(call, window, window_column, window->kernel.width, src.width,
                              dst.width),
        PER_ISA(window_spans)(call, window, window_row, window->kernel.height, src.height,
                              dst.height),
        .pass_rows = equal_part(window->kernel.height, STRIP_DEPTH / window->kernel.width / inputs),
        .steps = assay_logical_steps(&job->src),
        .threads = call->threads};
    plan->bands = split.blocks;
    plan->band_rows = assay_ceil_div(dst.height, plan->bands);
    if (!reads_in_place(plan)) {
        plan->copied_width = (dst.width - 1) * window->stride.width + window_reach(window).width;
        plan->steps = (AssaySteps){inputs, (ptrdiff_t)inputs * plan->copied_width};
        plan->copies =
            workspace(call, (size_t)(plan->steps.y * input_rows(window, plan->band_rows)));
    }
    plan->tables = assay_keep(call, (size_t)plan->across.count * sizeof(Tables));
    for (int i = 0; i < plan->across.count; i++)
        plan->tables[i] = plan_tables(call, plan, plan->across.items[i]);
    plan->sums = workspace(call, (size_t)plan->band_rows * (size_t)dst.width * TILE_COLUMNS);
    return (Work){plan, multiply_items,
                  dst.batches * job->groups * plan->bands * plan->filters.panels};
}

Work PER_ISA(convolve_by_gemm)(AssayCall *call, const Correlation *job) {
    assert(job->src.layout == ASSAY_NHWC && job->dst.layout == ASSAY_NHWC);
    const Correlation turned = turned_to_column(job);
    return plan_work(call, &turned);
}
