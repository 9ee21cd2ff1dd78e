// BatchNormalizationLayer and NormalizePlanarYUVLayer.
#include "kernels/common/channel_affine.h"

#include "kernels/common/joined_rows.h"
#include "kernels/simd/ramp.h"
#include "kernels/simd/stretches.h"

#include <assay/layout.h>

// If channels are the fastest dimension, their constants are repeated to at least this length, so
// that even a few channels fill whole vectors.
enum { LEAST_PERIOD = 512 };

typedef struct {
    AssayTensor dst, src; // with rows joined
    FusedActivation activation;
    bool channels_first;
    int span;
    const float *scales, *shifts; // for each channel, or each element of a stretch
} Plan;

typedef struct {
    char *dst;
    const char *src;
    const float *scales, *shifts;
    vf32 scale, shift;
    VectorRamp ramp;
} Stretch;

// The compile-time constants that each loop is specialised for.
typedef struct {
    AssayType type;
    bool channels_first, has_ramp;
} Kind;

SPECIALISED void map_vector(Kind kind, const Stretch *s, ptrdiff_t x, int count) {
    const vf32 scale = kind.channels_first ? f32_load(s->scales + x) : s->scale;
    const vf32 shift = kind.channels_first ? f32_load(s->shifts + x) : s->shift;
    const vf32 result = f32_fma(reals_load(kind.type, s->src, x, count), scale, shift);
    reals_store(kind.type, s->dst, x, count, kind.has_ramp ? f32_ramp(&s->ramp, result) : result);
}

SPECIALISED void map_range(Kind kind, const Plan *plan, AssayRange range) {
    const AssayShape shape = plan->dst.shape;
    const int span = plan->span;
    Stretch s = {
        .scales = plan->scales, .shifts = plan->shifts, .ramp = vector_ramp(plan->activation)};
    AssayPoint at = stretch_start(shape, span, range.first);
    for (int item = range.first; item < range.end; item++) {
        s.dst = number_address(kind.type, &plan->dst, at);
        s.src = number_address(kind.type, &plan->src, at);
        if (!kind.channels_first) {
            s.scale = f32_splat(s.scales[at.z]);
            s.shift = f32_splat(s.shifts[at.z]);
        }
        const int count = assay_min(shape.width - at.x, span);
        const ptrdiff_t whole = count - count % F32_LANES;
#pragma GCC unroll 4
        for (ptrdiff_t x = 0; x < whole; x += F32_LANES)
            map_vector(kind, &s, x, F32_LANES);
        if (whole < count)
            map_vector(kind, &s, whole, count % F32_LANES);
        at = next_stretch(shape, span, at);
    }
}

SPECIALISED void map_range_of(AssayType type, const Plan *plan, AssayRange range) {
    const bool has_ramp = plan->activation.function != FUSED_NONE;
    if (plan->channels_first && has_ramp)
        map_range((Kind){type, true, true}, plan, range);
    else if (plan->channels_first)
        map_range((Kind){type, true, false}, plan, range);
    else if (has_ramp)
        map_range((Kind){type, false, true}, plan, range);
    else
        map_range((Kind){type, false, false}, plan, range);
}

static void task(const AssayCall *call, AssayRange range) {
    const Plan *plan = call->state;
    if (plan->dst.type == ASSAY_F16)
        map_range_of(ASSAY_F16, plan, range);
    else
        map_range_of(ASSAY_F32, plan, range);
}

static void prepare(AssayCall *call, ChannelAffine layer) {
    const AssayShape logical = assay_logical_shape(layer.src);
    const bool channels_first =
        layer.src->layout == ASSAY_NHWC || (logical.width * logical.height == 1 &&
                                            assay_is_dense(layer.dst) && assay_is_dense(layer.src));
    AssayTensor views[] = {*layer.dst, *layer.src};
    join_rows(views, ASSAY_COUNT(views), channels_first ? 4 : 2);

    int period = logical.channels;
    while (channels_first && period < LEAST_PERIOD)
        period *= 2;
    const int length = assay_round_up(period, F32_LANES);
    float *scales = assay_keep(call, (size_t)length * sizeof *scales);
    float *shifts = assay_keep(call, (size_t)length * sizeof *shifts);
    for (int i = 0; i < length; i++) {
        const Affine affine = layer.of_channel(call->args, i % logical.channels);
        scales[i] = affine.scale;
        shifts[i] = affine.shift;
    }
    Plan *plan = call->state = assay_keep(call, sizeof *plan);
    *plan = (Plan){views[0],
                   views[1],
                   layer.activation,
                   channels_first,
                   channels_first ? period : LONG_STRETCH,
                   scales,
                   shifts};
}

static void prepare_batch_normalization(AssayCall *call) {
    prepare(call, batch_normalization_affine(call->args));
}

static void prepare_planar_yuv(AssayCall *call) {
    prepare(call, planar_yuv_affine(call->args));
}

static void run(const AssayCall *call) {
    const Plan *plan = call->state;
    assay_parallel(call, count_stretches(plan->dst.shape, plan->span), task);
}

ASSAY_KERNELS({"BatchNormalizationLayer", BACKEND, "default",
               .prepare = prepare_batch_normalization, .run = run, .tile = {F32_LANES, F32_LANES},
               .block = {0, LEAST_PERIOD}},
              {"NormalizePlanarYUVLayer", BACKEND, "default", .prepare = prepare_planar_yuv,
               .run = run, .tile = {F32_LANES}})
