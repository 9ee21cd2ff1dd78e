// Winograd convolution for NHWC, with vectors along the channels; reference/winograd.h has the
// formula. Each thread transforms a block of input tiles. For each panel of output channels, it
// then computes one matrix product for each element of the transformed tile, and transforms the
// sums back while they are still in the cache.
#include "kernels/common/claims.h"
#include "kernels/simd/convolution/convolution_plan.h"
#include "kernels/simd/ramp.h"

// Small blocks suffice if the weights stay in the L2 cache. Otherwise each block fetches them
// again, so blocks are large.
enum { CACHED_WEIGHTS = 1 << 16, SMALL_BLOCK = 2 * TILE_ROWS, LARGE_BLOCK = 9 * TILE_ROWS };

typedef struct {
    Correlation job;
    Filters filters;
    const float *bias;
    Strip strip;
    AssayPair tiles;              // in each image
    int all_tiles, block, blocks; // tiles in a group, the most in a block, and blocks
    int threads;
    ptrdiff_t input_pitch; // from one transformed tile to the next
    ptrdiff_t input_step;  // from one element of a tile to the next
    Workspace inputs, products, sums;
} Plan;

// The elements of a tile's products lie TILE_COLUMNS apart, so their offsets are constants. One
// spare element makes successive tiles start in different cache sets.
static inline ptrdiff_t product_pitch(ptrdiff_t elements) {
    return (elements + 1) * TILE_COLUMNS;
}

// The sum of row[i] * x[i] for i = first, first + step, ... below `end`. The row is known at
// compile time, so zeros and ones cost nothing.
SPECIALISED vf32 combine(const double *row, const vf32 *x, int first, int end, int step) {
    vf32 sum = f32_splat(0);
    bool is_empty = true;
#pragma GCC unroll 6
    for (int i = end - 1; i >= 0; i--) {
        if (i < first || (i - first) % step != 0 || row[i] == 0)
            continue;
        const vf32 factor = f32_splat((float)row[i]);
        if (is_empty)
            sum = x[i] * (float)row[i];
        else
            sum = f32_fma(factor, x[i], sum);
        is_empty = false;
    }
    return sum;
}

// y = B' x. The rows for the interpolation points p and -p differ only in the signs of their odd
// columns, so they share their even and odd sums.
SPECIALISED void transform_input(const Winograd *form, const vf32 *x, vf32 *y) {
    const int last = form->side - 1;
    y[0] = combine(form->input[0], x, 0, form->side, 1);
    y[last] = combine(form->input[last], x, 0, form->side, 1);
#pragma GCC unroll 2
    for (int row = 1; row < last; row += 2) {
        const vf32 even = combine(form->input[row], x, 0, form->side, 2);
        const vf32 odd = combine(form->input[row], x, 1, form->side, 2);
        y[row] = even + odd;
        y[row + 1] = even - odd;
    }
}

// y = A' x. The columns for the interpolation points p and -p differ only in the signs of their odd
// rows, so their inputs are first added or subtracted.
SPECIALISED void transform_output(const Winograd *form, const vf32 *x, vf32 *y) {
    const int last = form->side - 1;
#pragma GCC unroll 4
    for (int row = 0; row < form->tile; row++) {
        vf32 pairs[WINOGRAD_MAX_SIDE];
        pairs[last] = x[last];
#pragma GCC unroll 2
        for (int i = 1; i < last; i += 2)
            pairs[i] = row % 2 ? x[i] - x[i + 1] : x[i] + x[i + 1];
        y[row] = combine(form->output[row], pairs, 1, form->side, 2);
        if (form->output[row][0] != 0)
            y[row] += x[0];
    }
}

// The first output pixel of a tile.
static inline AssayPoint tile_corner(const Plan *plan, int side, int tile) {
    const int row = tile / plan->tiles.width;
    return (AssayPoint){tile % plan->tiles.width * side, row % plan->tiles.height * side, 0,
                        row / plan->tiles.height};
}

// A square of pixels. Its columns and rows from `first` up to `end` lie inside the image.
typedef struct {
    void *data;
    ptrdiff_t corner; // the index of its first element, which may be outside
    AssaySteps steps;
    AssayPair first, end;
} Square;

static inline Square square_at(const AssayTensor *image, AssayPoint at) {
    const AssayShape shape = assay_logical_shape(image);
    return (Square){image->data,
                    assay_index(image, assay_stored_point(image, at)),
                    assay_logical_steps(image),
                    {-at.x, -at.y},
                    {shape.width - at.x, shape.height - at.y}};
}

static inline bool square_has(const Square *square, int x, int y) {
    return x >= square->first.width && x < square->end.width && y >= square->first.height &&
           y < square->end.height;
}

SPECIALISED void transform_square(const Winograd *form, AssayType type, bool is_whole,
                                  const Square *square, int lanes, float *to, ptrdiff_t step) {
    vf32 half[WINOGRAD_MAX_SIDE][WINOGRAD_MAX_SIDE];
    vf32 line[WINOGRAD_MAX_SIDE];
    for (int y = 0; y < form->side; y++) {
        const ptrdiff_t row = square->corner + y * square->steps.y;
#pragma GCC unroll 6
        for (int x = 0; x < form->side; x++)
            line[x] = is_whole || square_has(square, x, y)
                          ? reals_load(type, square->data, row + x * square->steps.x, lanes)
                          : f32_splat(0);
        transform_input(form, line, half[y]);
    }
    for (ptrdiff_t x = 0; x < form->side; x++) {
        vf32 whole[WINOGRAD_MAX_SIDE];
#pragma GCC unroll 6
        for (int y = 0; y < form->side; y++)
            line[y] = half[y][x];
        transform_input(form, line, whole);
#pragma GCC unroll 6
        for (ptrdiff_t y = 0; y < form->side; y++)
            f32_store(to + (y * form->side + x) * step, whole[y]);
    }
}

SPECIALISED void transform_tile(const Winograd *form, const Plan *plan, int group, int tile,
                                float *to) {
    const Correlation *job = &plan->job;
    const int inputs = group_inputs(job);
    const AssayPoint at = tile_corner(plan, form->tile, tile);
    Square square =
        square_at(&job->src, (AssayPoint){at.x - job->window.pad.left, at.y - job->window.pad.top,
                                          group * inputs, at.n});
    const bool is_whole =
        square_has(&square, 0, 0) && square_has(&square, form->side - 1, form->side - 1);
    const AssayType type = job->src.type;
    const ptrdiff_t step = plan->input_step;
    for (int c = 0; c < inputs; c += F32_LANES, square.corner += F32_LANES)
        if (type == ASSAY_F32 && is_whole && inputs - c >= F32_LANES)
            transform_square(form, ASSAY_F32, true, &square, F32_LANES, to + c, step);
        else
            transform_square(form, type, false, &square, inputs - c, to + c, step);
}

SPECIALISED void finish_square(const Winograd *form, AssayType type, bool is_whole,
                               const Square *square, int lanes, const float *from, ptrdiff_t step,
                               vf32 bias, const VectorRamp *ramp) {
    vf32 half[WINOGRAD_MAX_SIDE][WINOGRAD_MAX_TILE];
    vf32 line[WINOGRAD_MAX_SIDE];
    for (ptrdiff_t x = 0; x < form->side; x++) {
#pragma GCC unroll 6
        for (ptrdiff_t y = 0; y < form->side; y++)
            line[y] = f32_load(from + (y * form->side + x) * step);
        transform_output(form, line, half[x]);
    }
    for (int y = 0; y < form->tile; y++) {
        const ptrdiff_t row = square->corner + y * square->steps.y;
        vf32 whole[WINOGRAD_MAX_TILE];
#pragma GCC unroll 6
        for (int x = 0; x < form->side; x++)
            line[x] = half[x][y];
        transform_output(form, line, whole);
#pragma GCC unroll 4
        for (int x = 0; x < form->tile; x++)
            if (is_whole || square_has(square, x, y))
                reals_store(type, square->data, row + x * square->steps.x, lanes,
                            f32_ramp(ramp, whole[x] + bias));
    }
}

SPECIALISED void finish_tile(const Winograd *form, const Plan *plan, int tile, int first,
                             int outputs, const float *from) {
    const VectorRamp ramp = vector_ramp(plan->job.activation);
    AssayPoint at = tile_corner(plan, form->tile, tile);
    at.z = first;
    Square square = square_at(&plan->job.dst, at);
    const bool is_whole = square_has(&square, form->tile - 1, form->tile - 1);
    const AssayType type = plan->job.dst.type;
    const ptrdiff_t step = TILE_COLUMNS;
    for (int o = 0; o < outputs; o += F32_LANES, square.corner += F32_LANES) {
        const vf32 bias = f32_load(plan->bias + first + o);
        if (type == ASSAY_F32 && is_whole && outputs - o >= F32_LANES)
            finish_square(form, ASSAY_F32, true, &square, F32_LANES, from + o, step, bias, &ramp);
        else
            finish_square(form, type, false, &square, outputs - o, from + o, step, bias, &ramp);
    }
}

// Blocks start on multiples of so many tiles. Whole register tiles are best for one thread, and
// even shares for several.
static inline int block_grain(const Plan *plan) {
    return plan->threads == 1 ? TILE_ROWS : 1;
}

static inline AssayRange block_tiles(const Plan *plan, int block) {
    const int grain = block_grain(plan);
    const AssayRange grains =
        assay_share(assay_ceil_div(plan->all_tiles, grain), block, plan->blocks);
    return (AssayRange){grains.first * grain, assay_min(grains.end * grain, plan->all_tiles)};
}

// A work item computes one panel of output channels for one block of tiles.
SPECIALISED void convolve_blocks(const Winograd *form, const Plan *plan, AssayRange items) {
    const Filters *filters = &plan->filters;
    const ptrdiff_t elements = form->side * form->side;
    const int outputs = group_outputs(&plan->job);
    float *inputs = thread_workspace(plan->inputs, items);
    float *products = thread_workspace(plan->products, items);
    Strip strip = plan->strip;
    strip.unfinished = thread_workspace(plan->sums, items);
    Claims claims = claims_begin(items, plan->threads);
    for (int item, transformed = -1; (item = claim_item(&claims)) >= 0;) {
        const int panel = item % filters->panels;
        const AssayRange tiles = block_tiles(plan, item / filters->panels % plan->blocks);
        const int first = tiles.first;
        const int group = item / filters->panels / plan->blocks;
        const int columns = assay_min(outputs - panel * filters->width, filters->width);
        strip.rows = tiles.end - first;
        strip.columns = assay_round_up(columns, F32_LANES);
        if (item / filters->panels != transformed)
            for (int i = 0; i < strip.rows; i++)
                transform_tile(form, plan, group, first + i, inputs + i * plan->input_pitch);
        transformed = item / filters->panels;
        strip.b =
            filters->data + (group * filters->panels + panel) * elements * filters->panel_size;
        for (ptrdiff_t e = 0; e < elements; e++, strip.b += filters->panel_size) {
            strip.a = inputs + e * plan->input_step;
            strip.dst = products + e * TILE_COLUMNS;
            PER_ISA(multiply_strip)(&strip);
        }
        for (int i = 0; i < strip.rows; i++)
            finish_tile(form, plan, first + i, group * outputs + panel * filters->width, columns,
                        products + i * product_pitch(elements));
    }
}

static void convolve_2x2(const void *context, AssayRange items) {
    convolve_blocks(&WINOGRAD_2X2, context, items);
}

static void convolve_4x4(const void *context, AssayRange items) {
    convolve_blocks(&WINOGRAD_4X4, context, items);
}

static void convolve_2x2_5x5(const void *context, AssayRange items) {
    convolve_blocks(&WINOGRAD_2X2_5X5, context, items);
}

// Threads that share a block each fetch and transform all of its inputs. Those that share a panel
// fetch its weights at the same time, so only one of them waits for memory.
static Split split_tiles(const AssayCall *call, const Plan *plan, int elements) {
    const Correlation *job = &plan->job;
    const int outputs = assay_round_up(group_outputs(job), F32_LANES);
    const bool is_cached = (int64_t)group_inputs(job) * outputs * elements <= CACHED_WEIGHTS;
    const Splitting splitting = {
        .lines = plan->all_tiles,
        .line_rows = 1,
        .least_blocks = assay_ceil_div(plan->all_tiles, is_cached ? SMALL_BLOCK : LARGE_BLOCK),
        .repeats = job->groups,
        .outputs = group_outputs(job),
        .fetch_cost = fmax(far_fetch_cost() / 2, FETCH_COST),
        .row_cost = (TRANSFORM_COST + far_fetch_cost()) / F32_LANES};
    return PER_ISA(choose_split)(&splitting, call->threads);
}

static void plan_blocks(Plan *plan, int blocks) {
    plan->blocks = blocks;
    plan->block = assay_round_up(assay_ceil_div(plan->all_tiles, blocks), block_grain(plan));
    plan->input_pitch = assay_round_up(group_inputs(&plan->job), F32_LANES);
    plan->input_step = odd_cache_lines(plan->block * plan->input_pitch);
}

static Work prepare(AssayCall *call, const Correlation *job, const Winograd *form,
                    AssayContextTask *task) {
    assert(job->src.layout == ASSAY_NHWC && winograd_serves(form, &job->window));
    const int elements = form->side * form->side;
    const Correlation products = winograd_products(call, form, job);
    if (!products.weights.data)
        return (Work){0};
    Plan *plan = assay_keep(call, sizeof *plan);
    *plan = (Plan){*job, .bias = keep_bias(call, job, F32_LANES),
                   .tiles = winograd_tiles(form, job), .threads = call->threads};
    plan->all_tiles = plan->tiles.width * plan->tiles.height * job->dst.shape.batches;
    const Split split = split_tiles(call, plan, elements);
    plan->filters = PER_ISA(pack_filters)(call, &products, elements, split.width);
    free(products.weights.data);
    plan_blocks(plan, split.blocks);
    const int width = plan->filters.width;
    plan->strip = (Strip){.depth = keep_plain_runs(call, group_inputs(job), width),
                          .a_rows = keep_row_offsets(call, plan->block, plan->input_pitch),
                          .b_stride = width,
                          .streams_b = true,
                          .dst_type = ASSAY_F32,
                          .dst_rows = keep_row_offsets(call, plan->block, product_pitch(elements))};
    plan->inputs = workspace(call, (size_t)(elements * plan->input_step));
    plan->products = workspace(call, (size_t)(plan->block * product_pitch(elements)));
    plan->sums = workspace(call, (size_t)plan->block * TILE_COLUMNS);
    return (Work){plan, task, job->groups * plan->blocks * plan->filters.panels};
}

Work PER_ISA(convolve_by_winograd_2x2)(AssayCall *call, const Correlation *job) {
    return prepare(call, job, &WINOGRAD_2X2, convolve_2x2);
}

Work PER_ISA(convolve_by_winograd_4x4)(AssayCall *call, const Correlation *job) {
    return prepare(call, job, &WINOGRAD_4X4, convolve_4x4);
}

Work PER_ISA(convolve_by_winograd_2x2_5x5)(AssayCall *call, const Correlation *job) {
    return prepare(call, job, &WINOGRAD_2X2_5X5, convolve_2x2_5x5);
}
