// A 1x1 convolution in NCHW is a matrix product: dst = weights * src, with a row of src for each
// plane. Each thread packs a piece of every plane, one tile wide, and stores the sums straight to
// the output.
#include "kernels/simd/convolution/convolution_plan.h"
#include "kernels/simd/moves/layouts.h"

typedef struct {
    Correlation job;
    const float *weights, *bias;
    Strip strip;
    int length, lines; // a line is an output row, or a whole plane if contiguous
    int pieces;        // in each line
    int part, parts;   // the output channels in a work item, and the items in a piece
    Workspace panels, sums;
} Plan;

// `at` is the piece's first output pixel, with its group in place of a channel.
static void pack_piece(const Correlation *job, AssayPoint at, int count, float *to) {
    const AssayTensor *src = &job->src;
    const AssayPair stride = job->window.stride;
    const int inputs = group_inputs(job);
    const char *from = assay_address(
        src, (AssayPoint){at.x * stride.width, at.y * stride.height, at.z * inputs, at.n});
    for (ptrdiff_t c = 0; c < inputs; c++, to += TILE_COLUMNS) {
        const char *plane = from + c * src->plane_stride * number_size(src->type);
        if (stride.width == 1)
            widen_reals(to, src->type, plane, count);
        else
            for (ptrdiff_t x = 0; x < count; x++)
                to[x] = (float)assay_load(src->type, plane, x * stride.width);
    }
}

// A work item computes some of the output channels of one piece.
static void multiply_pieces(const void *context, AssayRange items) {
    const Plan *plan = context;
    const Correlation *job = &plan->job;
    const int outputs = group_outputs(job);
    float *panel = thread_workspace(plan->panels, items);
    Strip strip = plan->strip;
    strip.b = panel;
    strip.unfinished = thread_workspace(plan->sums, items);
    for (int item = items.first; item < items.end; item++) {
        const int first = item % plan->parts * plan->part;
        const int piece = item / plan->parts;
        const int line = piece / plan->pieces;
        const int image = line / plan->lines;
        AssayPoint at = {piece % plan->pieces * TILE_COLUMNS, line % plan->lines,
                         image % job->groups, image / job->groups};
        strip.columns = assay_min(plan->length - at.x, TILE_COLUMNS);
        if (item == items.first || first == 0)
            pack_piece(job, at, strip.columns, panel);
        at.z = at.z * outputs + first;
        strip.rows = assay_min(outputs - first, plan->part);
        strip.a = plan->weights + (ptrdiff_t)at.z * group_inputs(job);
        strip.row_bias = plan->bias + at.z;
        strip.dst = assay_address(&job->dst, at);
        PER_ISA(multiply_strip)(&strip);
    }
}

static const float *keep_weights(AssayCall *call, const Correlation *job) {
    float *weights = assay_keep(call, assay_elements(job->weights.shape) * sizeof(float));
    float *to = weights;
    for (int o = 0; o < job->dst.shape.channels; o++)
        for (int c = 0; c < group_inputs(job); c++)
            *to++ = correlation_weight(job, o, 0, c);
    return weights;
}

Work PER_ISA(convolve_planes)(AssayCall *call, const Correlation *job) {
    assert(job->src.layout == ASSAY_NCHW && is_pointwise(&job->window));
    const AssayShape shape = job->dst.shape;
    const int inputs = group_inputs(job);
    const bool rows_adjoin = has_contiguous_rows(&job->src) && has_contiguous_rows(&job->dst) &&
                             job->window.stride.width * job->window.stride.height == 1;
    Plan *plan = assay_keep(call, sizeof *plan);
    *plan = (Plan){*job, keep_weights(call, job), keep_bias(call, job, 0),
                   .length = rows_adjoin ? shape.width * shape.height : shape.width,
                   .lines = rows_adjoin ? 1 : shape.height};
    plan->pieces = assay_ceil_div(plan->length, TILE_COLUMNS);
    const int all_pieces = shape.batches * job->groups * plan->lines * plan->pieces;
    plan->part = outputs_per_item(call, group_outputs(job), all_pieces);
    plan->parts = assay_ceil_div(group_outputs(job), plan->part);
    plan->strip = (Strip){.depth = keep_plain_runs(call, inputs, TILE_COLUMNS),
                          .a_rows = keep_row_offsets(call, plan->part, inputs),
                          .b_stride = TILE_COLUMNS,
                          .activation = job->activation,
                          .dst_type = job->dst.type,
                          .dst_rows = keep_row_offsets(call, plan->part, job->dst.plane_stride)};
    plan->panels = workspace(call, (size_t)inputs * TILE_COLUMNS);
    plan->sums = workspace(call, (size_t)plan->part * TILE_COLUMNS);
    return (Work){plan, multiply_pieces, all_pieces * plan->parts};
}
