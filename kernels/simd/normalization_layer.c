// The squares of the rows in a window are summed into a line, and the window then slides along it.
// Each line is filled one step before it is used, so that loads do not wait on its stores.
#include "kernels/normalization_window.h"
#include "kernels/simd/math.h"
#include "kernels/simd/stretches.h"

enum { SPAN = 512 };

typedef struct {
    StoredWindow window;
    int line_size; // a stretch, the window's reach to either side, and a vector to spare
    float *lines;  // two for each thread
} Plan;

// The rows in a window, from the first one's start.
typedef struct {
    const char *first;
    int rows, planes;
    ptrdiff_t stride, plane_stride;
} Rows;

SPECIALISED vf32 sum_squares(AssayType type, Rows rows, ptrdiff_t x, int count) {
    vf32 sum = {0};
    for (int y = 0; y < rows.rows; y++, x += rows.stride)
        for (ptrdiff_t z = 0; z < rows.planes; z++) {
            const vf32 values = reals_load(type, rows.first, x + z * rows.plane_stride, count);
            sum = f32_fma(values, values, sum);
        }
    return sum;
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
    for (int x = 0; x < before; x += F32_LANES)
        f32_store(line + x, f32_splat(0));
    line += before;
    int x = 0;
    for (; x + F32_LANES <= count; x += F32_LANES)
        f32_store(line + x, sum_squares(type, rows, x, F32_LANES));
    for (; x < count + radii.x; x += F32_LANES)
        f32_store(line + x, x < count ? sum_squares(type, rows, x, count - x) : f32_splat(0));
}

typedef struct {
    char *dst;
    const char *src;
    const float *line;
    int taps;
    float factor, kappa, exponent;
} Stretch;

SPECIALISED void normalize_vector(AssayType type, const Stretch *s, ptrdiff_t x, int count) {
    vf32 squares = f32_load(s->line + x);
    for (int tap = 1; tap < s->taps; tap++)
        squares += f32_load(s->line + x + tap);
    const vf32 base = f32_fma(squares, f32_splat(s->factor), f32_splat(s->kappa));
    reals_store(type, s->dst, x, count,
                reals_load(type, s->src, x, count) * f32_exp2(f32_log2(base) * s->exponent));
}

SPECIALISED void normalize_range(AssayType type, const AssayCall *call, AssayRange range) {
    const NormalizationLayer *op = call->args;
    const Plan *plan = call->state;
    const StoredWindow *window = &plan->window;
    const AssayShape shape = window->dst.shape;
    float *lines = plan->lines + (ptrdiff_t)range.thread * 2 * plan->line_size;
    Stretch s = {.taps = 2 * window->radii.x + 1,
                 .factor = window->factor,
                 .kappa = op->kappa,
                 .exponent = -op->beta};
    AssayPoint at = {0};
    AssayPoint next = stretch_start(shape, SPAN, range.first);
    for (int item = range.first; item <= range.end; item++) {
        if (item < range.end)
            fill_line(type, window, lines + (item & 1) * plan->line_size, next);
        if (item > range.first) {
            s.dst = number_address(type, &window->dst, at);
            s.src = number_address(type, &window->src, at);
            s.line = lines + (~item & 1) * plan->line_size;
            const int count = assay_min(shape.width - at.x, SPAN);
            const int whole = count - count % F32_LANES;
            for (ptrdiff_t x = 0; x < whole; x += F32_LANES)
                normalize_vector(type, &s, x, F32_LANES);
            if (whole < count)
                normalize_vector(type, &s, whole, count % F32_LANES);
        }
        at = next;
        next = next_stretch(shape, SPAN, at);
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
    plan->line_size = assay_round_up(SPAN + 3 * plan->window.radii.x, F32_LANES) + F32_LANES;
    plan->lines = assay_scratch(call, (size_t)call->threads * 2 * plan->line_size * sizeof(float));
}

static void run(const AssayCall *call) {
    const Plan *plan = call->state;
    assay_parallel(call, count_stretches(plan->window.dst.shape, SPAN), task);
}

ASSAY_KERNELS({"NormalizationLayer", BACKEND, "default", .prepare = prepare, .run = run,
               .tile = {F32_LANES, F32_LANES}, .block = {SPAN, SPAN}})
