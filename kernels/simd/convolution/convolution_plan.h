// What the CPU's algorithms for a Correlation share: their interface, and their setting up.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_PLAN_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_PLAN_H

#include "kernels/simd/convolution/convolution_strip.h"
#include "kernels/simd/numbers.h"

// The work of an algorithm: items to share among threads. The task finds `plan` as its call's
// state.
typedef struct Work {
    void *plan;
    AssayTask *task;
    int items;
    const struct Work *earlier; // what must be done first, if anything
} Work;

// An algorithm prepares a job in its own layout.
typedef Work Algorithm(AssayCall *call, const Correlation *job);

// For NHWC, with vectors along the outputs. A pointwise job needs no padded copy, so the second
// reads F32 pixels where they lie.
Work PER_ISA(convolve_by_gemm)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_pixels)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_by_winograd_2x2)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_by_winograd_4x4)(AssayCall *call, const Correlation *job);

// For NCHW, with vectors along the pixels. The second is for a pointwise job.
Work PER_ISA(convolve_directly)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_planes)(AssayCall *call, const Correlation *job);

// Sets the call's state for convolution_run(). Images that are not in the algorithm's `layout` are
// transposed on the way in and out.
void PER_ISA(convolution_prepare)(AssayCall *call, const Correlation *job, Algorithm *algorithm,
                                  AssayLayout layout);
void PER_ISA(convolution_run)(const AssayCall *call);

// Weights as a strip's b. Each group has panels of `width` outputs, with a row for each tap and
// channel.
typedef struct {
    float *data;
    int width, panels; // of one group
    ptrdiff_t panel_size;
} Filters;

// With several `sets` of groups, as Winograd has, the same panel of every set is stored together.
Filters PER_ISA(pack_filters)(AssayCall *call, const Correlation *job, int sets);

// Runs for a grid of stretches of `length` elements. They lie `steps` apart in a, and adjoin in b.
Runs PER_ISA(keep_runs)(AssayCall *call, AssayPair grid, AssaySteps steps, int length,
                        ptrdiff_t b_stride);

static inline Runs keep_plain_runs(AssayCall *call, int length, ptrdiff_t b_stride) {
    return PER_ISA(keep_runs)(call, (AssayPair){1, 1}, (AssaySteps){0}, length, b_stride);
}

// The offset of each point of a grid, row by row.
const ptrdiff_t *PER_ISA(keep_offsets)(AssayCall *call, AssayPair grid, AssaySteps steps);

static inline const ptrdiff_t *keep_row_offsets(AssayCall *call, int rows, ptrdiff_t step) {
    return PER_ISA(keep_offsets)(call, (AssayPair){rows, 1}, (AssaySteps){step});
}

// Rounds up to an odd number of cache lines, so that arrays of this size start in different sets.
static inline ptrdiff_t staggered(ptrdiff_t floats) {
    return ((floats + LINE_FLOATS - 1) / LINE_FLOATS | 1) * LINE_FLOATS;
}

// Scratch memory of one size for each thread.
typedef struct {
    float *data;
    size_t size;
} Workspace;

static inline Workspace workspace(AssayCall *call, size_t floats) {
    const size_t size = (size_t)staggered((ptrdiff_t)floats);
    return (Workspace){assay_scratch(call, (size_t)call->threads * size * sizeof(float)), size};
}

static inline float *own_space(Workspace space, AssayRange range) {
    return space.data + (size_t)range.thread * space.size;
}

// The size of the fewest equal parts within `limit`.
static inline int equal_part(int total, int limit) {
    return assay_ceil_div(total, assay_ceil_div(total, assay_max(limit, 1)));
}

// The outputs of a work item of a planar algorithm: all, unless threads would be short of items.
static inline int outputs_per_item(const AssayCall *call, int outputs, int items) {
    const int parts = call->threads > 1 ? assay_ceil_div(4 * call->threads, items) : 1;
    return assay_round_up(assay_ceil_div(outputs, parts), TILE_ROWS);
}

static inline void *logical_address(const AssayTensor *tensor, AssayPoint at) {
    return assay_address(tensor, assay_stored_point(tensor, at));
}

SPECIALISED void convert_reals(AssayType to_type, void *to, AssayType from_type, const void *from,
                               ptrdiff_t count) {
    ptrdiff_t i = 0;
    for (; i + F32_LANES <= count; i += F32_LANES)
        reals_store(to_type, to, i, F32_LANES, reals_load(from_type, from, i, F32_LANES));
    if (i < count)
        reals_store(to_type, to, i, (int)(count - i),
                    reals_load(from_type, from, i, (int)(count - i)));
}

static inline void widen_reals(float *to, AssayType type, const void *from, ptrdiff_t count) {
    if (type == ASSAY_F16)
        convert_reals(ASSAY_F32, to, ASSAY_F16, from, count);
    else
        convert_reals(ASSAY_F32, to, ASSAY_F32, from, count);
}

static inline void narrow_reals(AssayType type, void *to, const float *from, ptrdiff_t count) {
    if (type == ASSAY_F16)
        convert_reals(ASSAY_F16, to, ASSAY_F32, from, count);
    else
        convert_reals(ASSAY_F32, to, ASSAY_F32, from, count);
}

// Rows of pixels, `row_step` apart, from a logical point on. In NCHW it has one channel.
typedef struct {
    AssayPoint at;
    int channels, columns, rows, row_step;
} Crop;

// Copies a crop densely, as F32. Pixels outside the image are 0.
void PER_ISA(copy_padded)(float *to, const AssayTensor *image, Crop crop);

#endif
