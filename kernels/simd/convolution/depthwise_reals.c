// Rows of a depthwise convolution in F32 or F16. For each vector of channels, the packed data holds
// the bias and then the weights, all as F32.
#include "kernels/simd/convolution/depthwise_rows.h"
#include "kernels/simd/ramp.h"

// The parameters of one step of DEPTHWISE_PIXELS outputs. Where they are constants, the compiler
// shares loads between neighbouring outputs.
typedef struct {
    AssayType type;
    AssayPair kernel;
    ptrdiff_t stride, dilation, span, dst_stride;
    VectorRamp ramp;
} Sweep;

SPECIALISED void sum_vector(const Sweep *sweep, const void *const *pixels, const vf32 *packed,
                            void *dst, int outputs, ptrdiff_t channel, int count) {
    vf32 sums[DEPTHWISE_PIXELS];
    for (int x = 0; x < DEPTHWISE_PIXELS; x++)
        sums[x] = packed[0];
#pragma GCC unroll 3
    for (int j = 0; j < sweep->kernel.height; j++, pixels += sweep->span)
        for (int i = 0; i < sweep->kernel.width; i++) {
            const vf32 weight = *++packed;
            for (int x = 0; x < DEPTHWISE_PIXELS; x++) {
                const void *pixel = pixels[x * sweep->stride + i * sweep->dilation];
                sums[x] = f32_fma(reals_load(sweep->type, pixel, channel, count), weight, sums[x]);
            }
        }
    for (int x = 0; x < DEPTHWISE_PIXELS; x++)
        if (x < outputs)
            reals_store(sweep->type, dst, x * sweep->dst_stride + channel, count,
                        f32_ramp(&sweep->ramp, sums[x]));
}

SPECIALISED void sweep_row(AssayType type, Window window, const ConvolutionLayer *op,
                           const vf32 *packed, DepthwiseRow row) {
    const Sweep sweep = {.type = type,
                         .kernel = window.kernel,
                         .stride = window.stride.width,
                         .dilation = window.dilation.width,
                         .span = depthwise_span(op),
                         .dst_stride = op->layer.dst.stride,
                         .ramp = vector_ramp(op->layer.activation)};
    const int channels = op->out_channels;
    const int width = assay_logical_shape(&op->layer.dst).width;
    const ptrdiff_t pitch = sweep.dst_stride * assay_types[type].size;
    for (int x = 0; x < width; x += DEPTHWISE_PIXELS) {
        const void *const *pixels = row.pixels + x * sweep.stride;
        char *dst = (char *)row.dst + x * pitch;
        const vf32 *weights = packed;
        int c = 0;
        for (; c + F32_LANES <= channels; c += F32_LANES, weights += 1 + window_taps(&window))
            sum_vector(&sweep, pixels, weights, dst, width - x, c, F32_LANES);
        if (c < channels)
            sum_vector(&sweep, pixels, weights, dst, width - x, c, channels % F32_LANES);
    }
}

static bool is_square(const Window *window, int side, int stride) {
    return window->kernel.width == side && window->kernel.height == side &&
           window->stride.width == stride && window->dilation.width == 1;
}

SPECIALISED void sum_row(AssayType type, const ConvolutionLayer *op, const void *packed,
                         DepthwiseRow row) {
    assert((uintptr_t)packed % VECTOR_BYTES == 0);
    if (is_square(&op->window, 3, 1))
        sweep_row(type, (Window){{3, 3}, {1}, {1}}, op, packed, row);
    else if (is_square(&op->window, 3, 2))
        sweep_row(type, (Window){{3, 3}, {2}, {1}}, op, packed, row);
    else if (is_square(&op->window, 5, 1))
        sweep_row(type, (Window){{5, 5}, {1}, {1}}, op, packed, row);
    else
        sweep_row(type, op->window, op, packed, row);
}

static void sum_f32_row(const ConvolutionLayer *op, const void *packed, DepthwiseRow row) {
    sum_row(ASSAY_F32, op, packed, row);
}

static void sum_f16_row(const ConvolutionLayer *op, const void *packed, DepthwiseRow row) {
    sum_row(ASSAY_F16, op, packed, row);
}

DepthwiseMethod PER_ISA(depthwise_reals_prepare)(AssayCall *call, const ConvolutionLayer *op) {
    const int taps = window_taps(&op->window);
    const size_t vectors = (size_t)assay_ceil_div(op->out_channels, F32_LANES) * (size_t)(1 + taps);
    vf32 *packed = assay_keep(call, vectors * sizeof *packed);
    for (int c = 0; c < op->out_channels; c++) {
        vf32 *own = packed + (ptrdiff_t)(c / F32_LANES) * (1 + taps);
        own[0][c % F32_LANES] = (float)layer_bias(&op->layer, c);
        for (int tap = 0; tap < taps; tap++)
            own[1 + tap][c % F32_LANES] = (float)depthwise_weight(op, tap, c);
    }
    return (DepthwiseMethod){op->layer.type == ASSAY_F16 ? sum_f16_row : sum_f32_row, packed};
}
