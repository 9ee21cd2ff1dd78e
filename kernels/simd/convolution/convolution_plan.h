// The interface of the CPU's convolution algorithms, and the helpers that prepare them.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_PLAN_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_PLAN_H

#include "kernels/simd/convolution/convolution_split.h"
#include "kernels/simd/convolution/convolution_strip.h"
#include "kernels/simd/numbers.h"

// A parallel loop over `items`, whose task gets `plan` as its context.
typedef struct Work {
    const void *plan;
    AssayContextTask *task;
    int items;
    const struct Work *earlier; // a loop that must finish first, or NULL
} Work;

// Plans a job whose images are already in the algorithm's layout.
typedef Work Algorithm(AssayCall *call, const Correlation *job);

// These are for NHWC, with vectors along the output channels.
Work PER_ISA(convolve_by_gemm)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_by_winograd_2x2)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_by_winograd_4x4)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_by_winograd_2x2_5x5)(AssayCall *call, const Correlation *job);

// These are for NCHW, with vectors along the pixels. convolve_planes() is for 1x1 windows.
Work PER_ISA(convolve_directly)(AssayCall *call, const Correlation *job);
Work PER_ISA(convolve_planes)(AssayCall *call, const Correlation *job);

typedef struct ConvolutionPlan ConvolutionPlan;

// Images that are not in the algorithm's `layout` are transposed on the way in and out.
ConvolutionPlan *PER_ISA(convolution_prepare)(AssayCall *call, const Correlation *job,
                                              Algorithm *algorithm, AssayLayout layout);
void PER_ISA(convolution_execute)(const AssayCall *call, const ConvolutionPlan *plan);

// The `run` of a kernel whose state is a ConvolutionPlan.
void PER_ISA(convolution_run)(const AssayCall *call);

// Weights packed as the matrix b of a Strip. Each group has panels of `width` output channels, with
// a row for each tap and input channel.
typedef struct {
    float *data;
    int width, panels; // of one group
    ptrdiff_t panel_size;
} Filters;

// Winograd passes several `sets` of groups, and gets the same panel of every set stored together.
Filters PER_ISA(pack_filters)(AssayCall *call, const Correlation *job, int sets, int width);

// Lists the runs for a grid of contiguous ranges of `length` elements. The ranges lie `steps` apart
// in a, and follow one another in b.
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
static inline ptrdiff_t odd_cache_lines(ptrdiff_t floats) {
    return ((floats + LINE_FLOATS - 1) / LINE_FLOATS | 1) * LINE_FLOATS;
}

// Scratch memory of one size for each thread.
typedef struct {
    float *data;
    size_t size;
} Workspace;

static inline Workspace workspace(AssayCall *call, size_t floats) {
    const size_t size = (size_t)odd_cache_lines((ptrdiff_t)floats);
    return (Workspace){assay_scratch(call, (size_t)call->threads * size * sizeof(float)), size};
}

static inline float *thread_workspace(Workspace space, AssayRange range) {
    return space.data + (size_t)range.thread * space.size;
}

// How many output channels an NCHW algorithm puts in one work item. That is all of them, unless
// threads would then have too few items.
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

// A rectangle of pixels that starts at the logical point `at`, and takes every `row_step`th row.
typedef struct {
    AssayPoint at;
    int channels, columns, rows, row_step;
} Crop;

// Copies a crop densely, as F32. Pixels outside the image are 0.
void PER_ISA(copy_padded)(float *to, const AssayTensor *image, Crop crop);

#endif
