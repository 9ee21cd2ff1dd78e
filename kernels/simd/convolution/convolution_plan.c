#include "kernels/simd/convolution/convolution_plan.h"

#include "kernels/simd/moves/layouts.h"

struct ConvolutionPlan {
    Work work;
    AssayTensor src, dst; // in the caller's layout
    Correlation job;      // in the algorithm's layout
};

ConvolutionPlan *PER_ISA(convolution_prepare)(AssayCall *call, const Correlation *job,
                                              Algorithm *algorithm, AssayLayout layout) {
    assert(job->src.type == ASSAY_F32 || job->src.type == ASSAY_F16);
    ConvolutionPlan *plan = assay_keep(call, sizeof *plan);
    *plan = (ConvolutionPlan){.src = job->src, .dst = job->dst, .job = *job};
    plan->job.src = in_layout(call, &job->src, layout);
    plan->job.dst = in_layout(call, &job->dst, layout);
    plan->work = algorithm(call, &plan->job);
    return plan;
}

static void do_work(const AssayCall *call, const Work *work) {
    if (work->earlier)
        do_work(call, work->earlier);
    assay_parallel_with(call, work->items, work->task, work->plan);
}

void PER_ISA(convolution_execute)(const AssayCall *call, const ConvolutionPlan *plan) {
    convert_layout(call, &plan->job.src, &plan->src);
    do_work(call, &plan->work);
    convert_layout(call, &plan->dst, &plan->job.dst);
}

void PER_ISA(convolution_run)(const AssayCall *call) {
    PER_ISA(convolution_execute)(call, call->state);
}

static float *pack_panel(float *to, const Correlation *job, int first, int count, int width) {
    const int inputs = group_inputs(job);
    for (int tap = 0; tap < window_taps(&job->window); tap++)
        for (int c = 0; c < inputs; c++)
            for (int o = 0; o < width; o++)
                *to++ = o < count ? correlation_weight(job, first + o, tap, c) : 0;
    return to;
}

Filters PER_ISA(pack_filters)(AssayCall *call, const Correlation *job, int sets, int width) {
    assert(job->groups % sets == 0);
    const int outputs = group_outputs(job);
    const int groups = job->groups / sets;
    Filters filters = {.width = width};
    filters.panels = assay_ceil_div(outputs, filters.width);
    filters.panel_size = (ptrdiff_t)window_taps(&job->window) * group_inputs(job) * filters.width;
    // Two spare panels keep the prefetches past the last one inside the allocation.
    const size_t size = ((size_t)job->groups * (size_t)filters.panels + 2) * filters.panel_size;
    float *to = filters.data = assay_keep(call, size * sizeof(float));
    for (int group = 0; group < groups; group++)
        for (int o = 0; o < outputs; o += filters.width)
            for (int set = 0; set < sets; set++)
                to = pack_panel(to, job, (set * groups + group) * outputs + o, outputs - o,
                                filters.width);
    return filters;
}

Runs PER_ISA(keep_runs)(AssayCall *call, AssayPair grid, AssaySteps steps, int length,
                        ptrdiff_t b_stride) {
    const int piece = equal_part(length, STRIP_DEPTH);
    const int stretches = grid.width * grid.height;
    const size_t count = (size_t)stretches * (size_t)assay_ceil_div(length, piece);
    Runs depth = {assay_keep(call, count * sizeof(Run))};
    for (ptrdiff_t i = 0; i < stretches; i++)
        for (int k = 0; k < length; k += piece)
            depth.runs[depth.count++] =
                (Run){i % grid.width * steps.x + i / grid.width * steps.y + k,
                      (i * length + k) * b_stride, assay_min(length - k, piece)};
    return depth;
}

const ptrdiff_t *PER_ISA(keep_offsets)(AssayCall *call, AssayPair grid, AssaySteps steps) {
    const int count = grid.width * grid.height;
    ptrdiff_t *offsets = assay_keep(call, (size_t)count * sizeof *offsets);
    for (int i = 0; i < count; i++)
        offsets[i] = i % grid.width * steps.x + i / grid.width * steps.y;
    return offsets;
}

static inline void zero_floats(float *to, ptrdiff_t count) {
    for (ptrdiff_t i = 0; i < count; i += F32_LANES)
        reals_store(ASSAY_F32, to, i, count - i < F32_LANES ? (int)(count - i) : F32_LANES,
                    f32_splat(0));
}

// In each row, the pixels from `first` up to `end` come from the image, and the rest are zeros.
SPECIALISED void copy_rows(AssayType type, const AssayTensor *image, Crop crop, ptrdiff_t first,
                           ptrdiff_t end, float *to) {
    const AssaySteps steps = assay_logical_steps(image);
    const int height = assay_logical_shape(image).height;
    const ptrdiff_t channels = crop.channels;
    const ptrdiff_t together = steps.x == channels ? end - first : 1;
    ptrdiff_t row = assay_index(image, assay_stored_point(image, crop.at));
    for (int i = 0, y = crop.at.y; i < crop.rows; i++, y += crop.row_step) {
        if (y < 0 || y >= height) {
            zero_floats(to, crop.columns * channels);
        } else {
            zero_floats(to, first * channels);
            for (ptrdiff_t x = first; x < end; x += together)
                convert_reals(ASSAY_F32, to + x * channels, type,
                              (const char *)image->data + (row + x * steps.x) * number_size(type),
                              together * channels);
            zero_floats(to + end * channels, (crop.columns - end) * channels);
        }
        to += crop.columns * channels;
        row += crop.row_step * steps.y;
    }
}

void PER_ISA(copy_padded)(float *to, const AssayTensor *image, Crop crop) {
    assert(image->layout == ASSAY_NHWC || crop.channels == 1);
    const int first = assay_clamp(-crop.at.x, 0, crop.columns);
    const int end = assay_clamp(assay_logical_shape(image).width - crop.at.x, first, crop.columns);
    if (image->type == ASSAY_F16)
        copy_rows(ASSAY_F16, image, crop, first, end, to);
    else
        copy_rows(ASSAY_F32, image, crop, first, end, to);
}
