#include "reference/depth_convert_layer.h"

#include "kernels/simd/pixels.h"

typedef struct {
    void *dst;
    const void *src;
    int shift;
    bool is_signed, wraps;
} Span;

SPECIALISED vu16 shifted_bytes(const Span *span, ptrdiff_t x, int count) {
    return (vu16)s16_load_first_bytes((const uint8_t *)span->src + x, count) << span->shift;
}

SPECIALISED void widen_8_to_16(void *context, ptrdiff_t x, int count) {
    const Span *span = context;
    const vu16 low = shifted_bytes(span, x, count);
    const vu16 high =
        count > S16_LANES ? shifted_bytes(span, x + S16_LANES, count - S16_LANES) : low;
    bytes_store_two((uint16_t *)span->dst + x, 2 * count, (vu8)low, (vu8)high);
}

SPECIALISED void widen_8_to_32(void *context, ptrdiff_t x, int count) {
    const Span *span = context;
    const vs16 values = (vs16)shifted_bytes(span, x, count);
    u32_store_parts((uint32_t *)span->dst + x, count, u32_widen(values, 0), u32_widen(values, 1));
}

SPECIALISED void widen_16_to_32(void *context, ptrdiff_t x, int count) {
    const Span *span = context;
    const vs16 values = (vs16)bytes_load((const int16_t *)span->src + x, 2 * count);
    const uint32_t sign = span->is_signed ? 0x8000 : 0; // (v ^ sign) - sign extends it
    u32_store_parts((uint32_t *)span->dst + x, count,
                    ((u32_widen(values, 0) ^ sign) - sign) << span->shift,
                    ((u32_widen(values, 1) ^ sign) - sign) << span->shift);
}

// Shifts the values, and adjusts them so that a signed, saturating narrowing gives the right bytes.
SPECIALISED vs16 ready_to_narrow(const Span *span, ptrdiff_t x, int count) {
    const vu16 values = (vu16)bytes_load((const uint16_t *)span->src + x, 2 * count);
    if (span->wraps)
        return (vs16)(values >> span->shift) & UINT8_MAX;
    if (span->is_signed)
        return (vs16)values >> span->shift;
    // Limiting the high byte to 127 clears the sign bit, and a value above 255 still saturates.
    return (vs16)u8_min((vu8)(values >> span->shift), (vu8)s16_splat(INT16_MAX));
}

SPECIALISED void narrow_16_to_8(void *context, ptrdiff_t x, int count) {
    const Span *span = context;
    const vs16 low = ready_to_narrow(span, x, count);
    const vs16 high =
        count > S16_LANES ? ready_to_narrow(span, x + S16_LANES, count - S16_LANES) : low;
    bytes_store((uint8_t *)span->dst + x, count, restore_order(2, u8_from_s16(low, high)));
}

SPECIALISED void widen_reals(void *context, ptrdiff_t x, int count) {
    const Span *span = context;
    reals_store(ASSAY_F32, span->dst, x, count, reals_load(ASSAY_F16, span->src, x, count));
}

SPECIALISED void narrow_reals(void *context, ptrdiff_t x, int count) {
    const Span *span = context;
    reals_store(ASSAY_F16, span->dst, x, count, reals_load(ASSAY_F32, span->src, x, count));
}

static void convert_span(const void *args, void *dst, const void *src, int count) {
    const DepthConvertLayer *op = args;
    Span span = {dst, src, op->shift, op->type == ASSAY_S16, op->policy == DEPTH_WRAP};
    if (op->type == ASSAY_F16)
        in_steps(count, F32_LANES, widen_reals, &span);
    else if (op->type == ASSAY_F32)
        in_steps(count, F32_LANES, narrow_reals, &span);
    else if (op->out_type == ASSAY_U8)
        in_steps(count, U8_LANES, narrow_16_to_8, &span);
    else if (op->type != ASSAY_U8)
        in_steps(count, S16_LANES, widen_16_to_32, &span);
    else if (op->out_type == ASSAY_S32)
        in_steps(count, S16_LANES, widen_8_to_32, &span);
    else
        in_steps(count, U8_LANES, widen_8_to_16, &span);
}

static void run(const AssayCall *call) {
    const DepthConvertLayer *op = call->args;
    assay_map(call, &op->dst, &op->src, convert_span);
}

ASSAY_KERNELS({"DepthConvertLayer", BACKEND, "default", .run = run, .tile = {U8_LANES}})
