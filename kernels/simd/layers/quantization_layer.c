#include "reference/quantization_layer.h"

#include "kernels/simd/levels.h"

typedef struct {
    uint8_t *dst;
    const void *src;
    vf32 factor;
    vs16 zero;
    vu8 flip;
} Span;

// The offset is added after the rounding, since it may be odd.
SPECIALISED void quantise_vector(AssayType type, const Span *span, ptrdiff_t x, int count) {
    const vf32 limit = f32_splat(LEVELS);
    vs32 steps[QUARTERS] = {0};
    for (int i = 0; i < QUARTERS && i * F32_LANES < count; i++) {
        const vf32 reals = reals_load(type, span->src, x + i * F32_LANES, count - i * F32_LANES);
        steps[i] = s32_round(f32_max(f32_min(reals * span->factor, limit), -limit));
    }
    const vu8 levels = u8_from_s16(s16_from_s32(steps[0], steps[1]) + span->zero,
                                   s16_from_s32(steps[2], steps[3]) + span->zero);
    bytes_store(span->dst + x, count, restore_order(QUARTERS, levels) ^ span->flip);
}

SPECIALISED void quantise_floats(void *span, ptrdiff_t x, int count) {
    quantise_vector(ASSAY_F32, span, x, count);
}

SPECIALISED void quantise_halves(void *span, ptrdiff_t x, int count) {
    quantise_vector(ASSAY_F16, span, x, count);
}

static void quantise_span(const void *args, void *dst, const void *src, int count) {
    const QuantizationLayer *op = args;
    Span span = {dst, src, f32_splat(1 / op->dst.scale), s16_splat((int16_t)zero_level(&op->dst)),
                 u8_splat(unsigned_flip(op->out_type))};
    if (op->type == ASSAY_F16)
        in_steps(count, U8_LANES, quantise_halves, &span);
    else
        in_steps(count, U8_LANES, quantise_floats, &span);
}

static void run(const AssayCall *call) {
    const QuantizationLayer *op = call->args;
    assay_map(call, &op->dst, &op->src, quantise_span);
}

ASSAY_KERNELS({"QuantizationLayer", BACKEND, "default", .run = run, .tile = {U8_LANES}})
