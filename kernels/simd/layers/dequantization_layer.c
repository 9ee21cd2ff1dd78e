#include "reference/quantization_layer.h"

#include "kernels/simd/levels.h"

typedef struct {
    void *dst;
    const uint8_t *src;
    int flip, zero;
    float scale;
} Span;

SPECIALISED void dequantise_vector(AssayType type, const Span *span, ptrdiff_t x, int count) {
    const vs32 steps = (s32_load_bytes(span->src + x, count) ^ span->flip) - span->zero;
    reals_store(type, span->dst, x, count, f32_from_s32(steps) * span->scale);
}

SPECIALISED void make_floats(void *span, ptrdiff_t x, int count) {
    dequantise_vector(ASSAY_F32, span, x, count);
}

SPECIALISED void make_halves(void *span, ptrdiff_t x, int count) {
    dequantise_vector(ASSAY_F16, span, x, count);
}

static void dequantise_span(const void *args, void *dst, const void *src, int count) {
    const QuantizationLayer *op = args;
    Span span = {dst, src, unsigned_flip(op->type), zero_level(&op->src), op->src.scale};
    if (op->out_type == ASSAY_F16)
        in_steps(count, F32_LANES, make_halves, &span);
    else
        in_steps(count, F32_LANES, make_floats, &span);
}

static void run(const AssayCall *call) {
    const QuantizationLayer *op = call->args;
    assay_map(call, &op->dst, &op->src, dequantise_span);
}

ASSAY_KERNELS({"DequantizationLayer", BACKEND, "default", .run = run, .tile = {MAP_TILE}})
