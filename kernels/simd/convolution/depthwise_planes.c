// Unless depthwise_3x3() applies, a band of a plane is first copied as F32, with its padding. With
// a stride s, each row is split into s phases, so that neighbouring outputs read neighbouring
// inputs.
#include "kernels/simd/convolution/depthwise_planes.h"

#include "kernels/simd/convolution/depthwise_3x3.h"
#include "kernels/simd/convolution/depthwise_rows.h"
#include "kernels/simd/ramp.h"

// STEP_ROWS output rows are summed together. A band should take at most BAND_SIZE floats.
enum { STEP_ROWS = 4, BAND_SIZE = 4096 };

struct DepthwisePlanes {
    const ConvolutionLayer *op;
    int band_rows, bands;
    int phase_size;   // in floats, rounded up to whole vectors
    ptrdiff_t pitch;  // of a row, which holds all of its phases
    size_t band_size; // includes a last row that stages the input for deinterleave()
    int *columns;     // where each column of the window starts in a row
    float *weights;   // for each output, its bias and then its taps
    float *thread_bands;
};

static int rows_under(const Window *window, int output_rows) {
    return (assay_round_up(output_rows, STEP_ROWS) - 1) * window->stride.height +
           window_reach(window).height;
}

SPECIALISED void deinterleave(ptrdiff_t phases, float *restrict to, const float *restrict from,
                              int size) {
    assert(size % F32_LANES == 0);
    for (ptrdiff_t x = 0; x < size; x += F32_LANES)
        for (ptrdiff_t i = x; i < x + F32_LANES; i++)
            for (ptrdiff_t phase = 0; phase < phases; phase++)
                to[phase * size + i] = from[i * phases + phase];
}

// Only the image is written, so the padding at the sides stays 0.
SPECIALISED void copy_band(AssayType type, const DepthwisePlanes *planes, float *band,
                           AssayPoint first, int rows) {
    const AssayTensor *src = &planes->op->layer.src;
    const Window window = planes->op->window;
    const ptrdiff_t pitch = planes->pitch;
    const int width = assay_clamp((int)pitch - window.pad.left, 0, src->shape.width);
    const void *plane = assay_address(src, (AssayPoint){0, 0, first.z, first.n});
    float *staging = band + planes->band_size - pitch;
    for (int y = first.y; y < first.y + rows; y++, band += pitch) {
        if (y < 0 || y >= src->shape.height) {
            memset(band, 0, (size_t)pitch * sizeof *band);
            continue;
        }
        float *line = window.stride.width == 1 ? band : staging;
        const ptrdiff_t start = y * src->stride;
        int x = 0;
        for (; x + F32_LANES <= width; x += F32_LANES)
            f32_store(line + window.pad.left + x, reals_load(type, plane, start + x, F32_LANES));
        if (x < width)
            f32_store_part(line + window.pad.left + x, width - x,
                           reals_load(type, plane, start + x, width - x));
        if (window.stride.width == 2)
            deinterleave(2, band, staging, planes->phase_size);
        else if (window.stride.width > 2)
            deinterleave(window.stride.width, band, staging, planes->phase_size);
    }
}

// If the window's height and stride are constants, the compiler shares loads between neighbouring
// rows.
SPECIALISED void sum_band(AssayType type, Window window, const DepthwisePlanes *planes,
                          const float *band, AssayPoint first, int rows) {
    const WeightedLayer *layer = &planes->op->layer;
    const VectorRamp ramp = vector_ramp(layer->activation);
    const float *weights = planes->weights + (ptrdiff_t)first.z * (1 + window_taps(&window));
    const int *columns = planes->columns;
    const int width = layer->dst.shape.width;
    const ptrdiff_t pitch = planes->pitch;
    const ptrdiff_t dst_stride = layer->dst.stride;
    void *dst = assay_address(&layer->dst, first);
    for (int y = 0; y < rows; y += STEP_ROWS)
        for (int x = 0; x < width; x += F32_LANES) {
            vf32 sums[STEP_ROWS];
            for (int row = 0; row < STEP_ROWS; row++)
                sums[row] = f32_splat(weights[0]);
            for (int i = 0; i < window.kernel.width; i++) {
                const float *top = band + y * window.stride.height * pitch + columns[i] + x;
                __asm__("" : "+r"(top)); // stops GCC from recomputing each row's address
                for (int j = 0; j < window.kernel.height; j++) {
                    const vf32 weight = f32_splat(weights[1 + j * window.kernel.width + i]);
                    for (int row = 0; row < STEP_ROWS; row++) {
                        const int down = row * window.stride.height + j * window.dilation.height;
                        sums[row] = f32_fma(f32_load(top + down * pitch), weight, sums[row]);
                    }
                }
            }
            for (int row = 0; row < STEP_ROWS; row++)
                if (y + row < rows)
                    reals_store(type, dst, (y + row) * dst_stride + x, width - x,
                                f32_ramp(&ramp, sums[row]));
        }
}

static bool is_3x3(const Window *window, int stride) {
    return window->kernel.width == 3 && window->kernel.height == 3 &&
           window->stride.height == stride && window->dilation.height == 1;
}

// Bands are numbered through the planes of the input.
SPECIALISED void convolve_band(AssayType type, const DepthwisePlanes *planes, float *band,
                               int number) {
    const ConvolutionLayer *op = planes->op;
    const Window *window = &op->window;
    const int multiplier = op->out_channels / op->groups;
    const int plane = number / planes->bands;
    const int y = number % planes->bands * planes->band_rows;
    const int rows = assay_min(op->layer.dst.shape.height - y, planes->band_rows);
    const AssayPoint from = {0, window_row(window, y, 0), plane % op->groups, plane / op->groups};
    copy_band(type, planes, band, from, rows_under(window, rows));
    for (int m = 0; m < multiplier; m++) {
        const AssayPoint to = {0, y, from.z * multiplier + m, from.n};
        if (is_3x3(window, 1))
            sum_band(type, (Window){{3, 3}, {0, 1}, {0, 1}}, planes, band, to, rows);
        else if (is_3x3(window, 2))
            sum_band(type, (Window){{3, 3}, {0, 2}, {0, 1}}, planes, band, to, rows);
        else
            sum_band(type, *window, planes, band, to, rows);
    }
}

static void convolve_bands(const void *context, AssayRange bands) {
    const DepthwisePlanes *planes = context;
    float *band = planes->thread_bands + (size_t)bands.thread * planes->band_size;
    memset(band, 0, planes->band_size * sizeof *band);
    for (int number = bands.first; number < bands.end; number++)
        if (planes->op->layer.type == ASSAY_F16)
            convolve_band(ASSAY_F16, planes, band, number);
        else
            convolve_band(ASSAY_F32, planes, band, number);
}

static void convolve_bands_in_place(const void *context, AssayRange bands) {
    const DepthwisePlanes *planes = context;
    const ConvolutionLayer *op = planes->op;
    const WeightedLayer *layer = &op->layer;
    const int multiplier = op->out_channels / op->groups;
    PlaneBand band = {.src_stride = layer->src.stride,
                      .dst_stride = layer->dst.stride,
                      .width = layer->shape.width};
    for (int number = bands.first; number < bands.end; number++) {
        const int plane = number / planes->bands;
        AssayPoint at = {0, number % planes->bands * planes->band_rows, plane % op->groups,
                         plane / op->groups};
        band.src = assay_address(&layer->src, at);
        band.rows = assay_min(layer->shape.height - at.y, planes->band_rows);
        band.has_row_above = at.y > 0;
        band.has_row_below = at.y + band.rows < layer->shape.height;
        at.z *= multiplier;
        for (int m = 0; m < multiplier; m++, at.z++) {
            band.dst = assay_address(&layer->dst, at);
            band.weights = planes->weights + (ptrdiff_t)at.z * (1 + window_taps(&op->window));
            PER_ISA(depthwise_3x3)(layer, &band);
        }
    }
}

static bool is_usual(const Window *window) {
    const AssayPad pad = window->pad;
    return is_3x3(window, 1) && window->stride.width == 1 && window->dilation.width == 1 &&
           pad.left == 1 && pad.right == 1 && pad.top == 1 && pad.bottom == 1;
}

static float *keep_weights(AssayCall *call, const ConvolutionLayer *op) {
    const int taps = window_taps(&op->window);
    float *weights =
        assay_keep(call, (size_t)op->out_channels * (size_t)(1 + taps) * sizeof(float));
    float *to = weights;
    for (int output = 0; output < op->out_channels; output++) {
        *to++ = (float)layer_bias(&op->layer, output);
        for (int tap = 0; tap < taps; tap++)
            *to++ = (float)depthwise_weight(op, tap, output);
    }
    return weights;
}

DepthwisePlanes *PER_ISA(depthwise_planes_prepare)(AssayCall *call, const ConvolutionLayer *op) {
    assert(op->layer.layout == ASSAY_NCHW && !is_quantised(op->layer.type));
    const Window *window = &op->window;
    const AssayShape out = op->layer.dst.shape;
    const int phases = window->stride.width;
    DepthwisePlanes *planes = assay_keep(call, sizeof *planes);
    planes->op = op;
    planes->phase_size = assay_round_up(out.width, F32_LANES) +
                         assay_round_up((window_reach(window).width - 1) / phases, F32_LANES);
    planes->pitch = (ptrdiff_t)phases * planes->phase_size;
    const int fitting = (int)(BAND_SIZE / planes->pitch / window->stride.height);
    planes->band_rows = assay_round_up(assay_clamp(fitting, 1, out.height), STEP_ROWS);
    planes->bands = assay_ceil_div(out.height, planes->band_rows);
    planes->band_size = (size_t)((rows_under(window, planes->band_rows) + 1) * planes->pitch);
    planes->thread_bands =
        assay_scratch(call, (size_t)call->threads * planes->band_size * sizeof(float));
    planes->columns = assay_keep(call, (size_t)window->kernel.width * sizeof *planes->columns);
    for (int i = 0; i < window->kernel.width; i++) {
        const int column = i * window->dilation.width;
        planes->columns[i] = column % phases * planes->phase_size + column / phases;
    }
    planes->weights = keep_weights(call, op);
    return planes;
}

void PER_ISA(depthwise_planes_run)(const AssayCall *call, const DepthwisePlanes *planes) {
    assay_parallel_with(call, assay_planes(planes->op->layer.shape) * planes->bands,
                        is_usual(&planes->op->window) ? convolve_bands_in_place : convolve_bands,
                        planes);
}
