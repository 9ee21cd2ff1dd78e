// The squares of the window's rows are summed into a line, and the window then slides along that
// line to give the base of each power. Each step finishes a batch of stretches before the next step
// begins. So loads do not wait on recent stores, and the long dependency chains of the powers
// overlap.
#include "kernels/common/normalization_window.h"
#include "kernels/simd/math.h"
#include "kernels/simd/stretches.h"

enum { SPAN = 1024, UNROLL = 4, TILE = UNROLL * F32_LANES, MAX_BATCH = 16 };

typedef struct {
    StoredWindow window;
    int pitch;     // a stretch's length, rounded up to whole vectors
    int line_size; // the pitch, plus margins for the window
    int batch;
    float *lines; // one batch of lines for each thread
} Plan;

// The rows in a window.
typedef struct {
    const char *first;
    int rows, planes;
    ptrdiff_t stride, plane_stride;
} Rows;

SPECIALISED void sum_squares(AssayType type, Rows rows, float *line, ptrdiff_t x, int vectors,
                             int count) {
    vf32 sums[UNROLL] = {0};
    for (ptrdiff_t y = 0; y < rows.rows; y++)
        for (ptrdiff_t z = 0; z < rows.planes; z++) {
            const ptrdiff_t start = x + y * rows.stride + z * rows.plane_stride;
            for (int i = 0; i < vectors; i++) {
                const vf32 values = reals_load(type, rows.first, start + i * F32_LANES, count);
                sums[i] = f32_fma(values, values, sums[i]);
            }
        }
    for (int i = 0; i < vectors; i++)
        f32_store(line + x + i * F32_LANES, sums[i]);
}

// The line starts radii.x columns before the stretch, and holds zeros outside the tensor.
SPECIALISED void fill_line(AssayType type, const StoredWindow *window, float *line, AssayPoint at) {
    const AssayTensor *src = &window->src;
    const AssayPoint radii = window->radii;
    const AssayPoint first = {assay_max(at.x - radii.x, 0), assay_max(at.y - radii.y, 0),
                              assay_max(at.z - radii.z, 0), at.n};
    const Rows rows = {number_address(type, src, first),
                       assay_min(at.y + radii.y + 1, src->shape.height) - first.y,
                       assay_min(at.z + radii.z + 1, src->shape.channels) - first.z, src->stride,
                       src->plane_stride};
    const int count = assay_min(at.x + SPAN + radii.x, src->shape.width) - first.x;
    const int before = radii.x - (at.x - first.x);
    const vf32 zeros = {0};
    // A loop of plain stores would become a call of memset().
    for (int x = 0; x < before; x += F32_LANES)
        reals_store(ASSAY_F32, line, x, before - x, zeros);
    line += before;
    int x = 0;
    for (; x + TILE <= count; x += TILE)
        sum_squares(type, rows, line, x, UNROLL, F32_LANES);
    for (; x < count; x += F32_LANES)
        sum_squares(type, rows, line, x, 1, count - x);
    for (const int end = count + radii.x; x < end; x += F32_LANES)
        reals_store(ASSAY_F32, line, x, end - x, zeros);
}

SPECIALISED void slide(float *sums, const float *line, int count, int taps) {
    for (ptrdiff_t x = 0; x < count; x += F32_LANES) {
        vf32 sum = f32_load(line + x);
        for (int tap = 1; tap < taps; tap++)
            sum += f32_load(line + x + tap);
        f32_store(sums + x, sum);
    }
}

// The loops over the commonest windows are unrolled.
static inline void slide_window(float *sums, const float *line, int count, int radius) {
    if (radius == 1)
        slide(sums, line, count, 3);
    else if (radius == 2)
        slide(sums, line, count, 5);
    else
        slide(sums, line, count, 2 * radius + 1);
}

// Replaces each sum of squares s by (Kappa + factor * s)^-Beta.
static void raise_bases(const NormalizationLayer *op, float factor, float *values, int count) {
    const vf32 kappa = f32_splat(op->kappa);
    const float exponent = -op->beta;
#pragma GCC unroll 2
    for (float *at = values; at < values + count; at += F32_LANES)
        f32_store(at, f32_log2(f32_fma(f32_load(at), f32_splat(factor), kappa)) * exponent);
#pragma GCC unroll 2
    for (float *at = values; at < values + count; at += F32_LANES)
        f32_store(at, f32_exp2(f32_load(at)));
}

SPECIALISED void scale_stretch(AssayType type, const StoredWindow *window, const float *factors,
                               AssayPoint at, int count) {
    char *dst = number_address(type, &window->dst, at);
    const char *src = number_address(type, &window->src, at);
    for (int x = 0; x < count; x += F32_LANES)
        reals_store(type, dst, x, count - x,
                    reals_load(type, src, x, count - x) * f32_load(factors + x));
}

SPECIALISED void normalize_range(AssayType type, const AssayCall *call, AssayRange range) {
    const Plan plan = *(const Plan *)call->state;
    const AssayShape shape = plan.window.dst.shape;
    float *lines = plan.lines + (ptrdiff_t)range.thread * plan.batch * plan.line_size;
    assert(plan.batch <= MAX_BATCH && plan.batch * plan.pitch <= SPAN);
    _Alignas(vf32) float factors[SPAN];
    AssayPoint starts[MAX_BATCH];
    int counts[MAX_BATCH];
    AssayPoint at = stretch_start(shape, SPAN, range.first);
    for (int item = range.first; item < range.end; item += plan.batch) {
        const int batch = assay_min(plan.batch, range.end - item);
        const bool slides = plan.window.radii.x > 0;
        for (int i = 0; i < batch; i++, at = next_stretch(shape, SPAN, at)) {
            starts[i] = at;
            counts[i] = assay_min(shape.width - at.x, SPAN);
            fill_line(type, &plan.window,
                      slides ? lines + i * plan.line_size : factors + i * plan.pitch, at);
        }
        for (int i = 0; i < batch && slides; i++)
            slide_window(factors + i * plan.pitch, lines + i * plan.line_size, counts[i],
                         plan.window.radii.x);
        raise_bases(call->args, plan.window.factor, factors,
                    (batch - 1) * plan.pitch + counts[batch - 1]);
        for (int i = 0; i < batch; i++)
            scale_stretch(type, &plan.window, factors + i * plan.pitch, starts[i], counts[i]);
    }
}

static void task(const AssayCall *call, AssayRange range) {
    const NormalizationLayer *op = call->args;
    if (op->type == ASSAY_F16)
        normalize_range(ASSAY_F16, call, range);
    else
        normalize_range(ASSAY_F32, call, range);
}

static void prepare(AssayCall *call) {
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    plan->window = stored_window(call->args);
    plan->pitch = assay_round_up(assay_min(plan->window.dst.shape.width, SPAN), F32_LANES);
    plan->line_size = plan->pitch + assay_round_up(3 * plan->window.radii.x, F32_LANES) + F32_LANES;
    plan->batch = assay_min(SPAN / plan->pitch, MAX_BATCH);
    plan->lines = assay_scratch(call, (size_t)(call->threads * plan->batch * plan->line_size) *
                                          sizeof(float));
}

static void run(const AssayCall *call) {
    const Plan *plan = call->state;
    assay_parallel(call, count_stretches(plan->window.dst.shape, SPAN), task);
}

ASSAY_KERNELS({"NormalizationLayer", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {F32_LANES, F32_LANES}, .block = {SPAN, SPAN}})
