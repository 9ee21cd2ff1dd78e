// Two passes over each line, the second of which finds it in the cache.
#include "reference/l2_normalize_layer.h"

#include "kernels/common/tensor_lines.h"
#include "kernels/simd/stretches.h"

#include <math.h>

// Lines that are not contiguous are taken COLUMNS at a time, so that memory is read in long runs.
enum { UNROLL = 4, TILE = UNROLL * F32_LANES, COLUMNS = 256 };

// Such lines are prefetched this many elements ahead.
enum { AHEAD = 4 };

static inline vf32 scaled(const void *factor, vf32 x) {
    return x * *(const float *)factor;
}

SPECIALISED void normalize_row(AssayType type, void *dst, const void *src, int length,
                               float epsilon) {
    vf32 sums[UNROLL] = {0};
    ptrdiff_t x = 0;
    for (; x + TILE <= length; x += TILE)
        for (ptrdiff_t i = 0; i < UNROLL; i++) {
            const vf32 values = reals_load(type, src, x + i * F32_LANES, F32_LANES);
            sums[i] = f32_fma(values, values, sums[i]);
        }
    for (; x < length; x += F32_LANES) {
        const vf32 values = reals_load(type, src, x, (int)(length - x));
        sums[0] = f32_fma(values, values, sums[0]);
    }
    const float squares = f32_sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
    const float factor = 1 / sqrtf(squares > epsilon ? squares : epsilon);
    map_one_type(type, dst, src, length, scaled, &factor);
}

SPECIALISED void normalize_columns(AssayType type, Lines lines, char *dst, const char *src,
                                   int count, float epsilon) {
    assert(count <= COLUMNS);
    const ptrdiff_t whole = count / F32_LANES;
    const int left = count % F32_LANES;
    vf32 sums[COLUMNS / F32_LANES] = {0};
    vf32 last = {0};
    for (ptrdiff_t k = 0; k < lines.length; k++) {
        const char *row = src + k * lines.src_step * number_size(type);
        for (ptrdiff_t i = 0; i < whole; i++) {
            __builtin_prefetch(row + (AHEAD * lines.src_step + i * F32_LANES) * number_size(type));
            const vf32 values = reals_load(type, row, i * F32_LANES, F32_LANES);
            sums[i] = f32_fma(values, values, sums[i]);
        }
        if (left) {
            const vf32 values = reals_load(type, row, whole * F32_LANES, left);
            last = f32_fma(values, values, last);
        }
    }
    for (ptrdiff_t i = 0; i < whole; i++)
        sums[i] = 1 / f32_sqrt(f32_max(sums[i], f32_splat(epsilon)));
    last = 1 / f32_sqrt(f32_max(last, f32_splat(epsilon)));
    for (ptrdiff_t k = 0; k < lines.length; k++) {
        const char *from = src + k * lines.src_step * number_size(type);
        char *to = dst + k * lines.dst_step * number_size(type);
        for (ptrdiff_t i = 0; i < whole; i++) {
            __builtin_prefetch(to + (AHEAD * lines.dst_step + i * F32_LANES) * number_size(type));
            reals_store(type, to, i * F32_LANES, F32_LANES,
                        reals_load(type, from, i * F32_LANES, F32_LANES) * sums[i]);
        }
        if (left)
            reals_store(type, to, whole * F32_LANES, left,
                        reals_load(type, from, whole * F32_LANES, left) * last);
    }
}

typedef struct {
    const L2NormalizeLayer *op;
    Lines lines;
} Job;

SPECIALISED void normalize_range(AssayType type, const Job *job, AssayRange range) {
    const L2NormalizeLayer *op = job->op;
    const Lines lines = job->lines;
    AssayPoint at = stretch_start(lines.starts, COLUMNS, range.first);
    for (int item = range.first; item < range.end; item++) {
        char *dst = number_address(type, &op->dst, at);
        const char *src = number_address(type, &op->src, at);
        if (lines.are_rows)
            normalize_row(type, dst, src, lines.length, op->epsilon);
        else
            normalize_columns(type, lines, dst, src, assay_min(lines.starts.width - at.x, COLUMNS),
                              op->epsilon);
        at = next_stretch(lines.starts, COLUMNS, at);
    }
}

static void task(const void *context, AssayRange range) {
    const Job *job = context;
    if (job->op->type == ASSAY_F16)
        normalize_range(ASSAY_F16, job, range);
    else
        normalize_range(ASSAY_F32, job, range);
}

static void run(const AssayCall *call) {
    const L2NormalizeLayer *op = call->args;
    const Job job = {op, lines_along(&op->dst, &op->src, l2_stored_axis(op))};
    assay_parallel_with(call, count_stretches(job.lines.starts, COLUMNS), task, &job);
}

ASSAY_KERNELS({"L2NormalizeLayer", BACKEND, "default", .run = run, .tile = {TILE},
               .block = {COLUMNS}})
