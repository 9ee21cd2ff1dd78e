#include "kernels/simd/gemm/lowp_input.h"

#include "kernels/common/correlation.h"

// Rows are written, and summed, in whole vectors.
enum { ROW_SLACK = 2 * VECTOR_BYTES };

// Taps that are contiguous in memory are merged into one stretch.
static Stretches find_stretches(AssayCall *call, const LowpInput *input) {
    const ConvolutionLayer *op = input->op;
    const Window *window = &op->window;
    const int width = window->kernel.width;
    const int joined = op->groups == 1 && window->dilation.width == 1 ? width : 1;
    const int count = window_taps(window) / joined;
    const ptrdiff_t pixel = (ptrdiff_t)op->layer.shape.channels * input->size;
    ptrdiff_t *offsets = assay_keep(call, (size_t)count * sizeof *offsets);
    for (int i = 0; i < count; i++)
        offsets[i] = i * joined / width * window->dilation.height * input->pitch +
                     i * joined % width * window->dilation.width * pixel;
    return (Stretches){count, joined * op->layer.weights.shape.channels, offsets};
}

static AssaySteps find_steps(const LowpInput *input) {
    const ConvolutionLayer *op = input->op;
    const AssaySteps converted = {(ptrdiff_t)op->layer.shape.channels * input->size, input->pitch,
                                  input->size, input->extent.height * input->pitch};
    const AssaySteps steps = input->is_pointwise ? assay_logical_steps(&op->layer.src) : converted;
    return (AssaySteps){steps.x * op->window.stride.width, steps.y * op->window.stride.height,
                        steps.z * op->layer.weights.shape.channels, steps.n};
}

LowpInput PER_ISA(lowp_input_prepare)(AssayCall *call, const ConvolutionLayer *op, LowpForm form,
                                      bool needs_sums) {
    assert(op->layer.src.layout == ASSAY_NHWC);
    const WeightedLayer *layer = &op->layer;
    const Window *window = &op->window;
    const AssayShape out = assay_logical_shape(&layer->dst);
    const AssayPair reach = window_reach(window);
    const bool is_widened = form == LOWP_WIDENED;
    LowpInput input = {op, is_widened, .size = is_widened ? 2 : 1};
    input.is_pointwise = is_pointwise(window);
    if (form != LOWP_AS_STORED)
        input.flip = unsigned_flip(layer->type) ^ (is_widened ? 0 : DOT_FLIP);
    input.is_in_place = input.is_pointwise && !is_widened && !input.flip && !needs_sums &&
                        layer->weights.shape.channels % QUAD == 0;
    input.zero_point = layer->src.zero_point + flip_shift(layer->type, input.flip);
    input.extent = (AssayPair){(out.width - 1) * window->stride.width + reach.width,
                               (out.height - 1) * window->stride.height + reach.height};
    const int length = input.is_pointwise ? layer->weights.shape.channels
                                          : input.extent.width * layer->shape.channels;
    const int rows =
        input.is_pointwise ? call->threads * MAX_BAND_ROWS : input.extent.height * out.batches;
    input.pitch = (ptrdiff_t)assay_round_up(length, VECTOR_BYTES) * input.size + ROW_SLACK;
    input.converted = assay_scratch(call, (size_t)(rows * input.pitch));
    input.first_window = input.is_pointwise ? layer->src.data : input.converted;
    input.steps = find_steps(&input);
    input.stretches = find_stretches(call, &input);
    memset(input.last_mask, 0xFF, (size_t)(input.stretches.length * input.size % VECTOR_BYTES));
    return input;
}

SPECIALISED void store_converted(bool is_widened, uint8_t *to, ptrdiff_t index, vu8 bytes) {
    if (is_widened)
        s16_store_halves((int16_t *)to + index, s16_from_u8(bytes, 0), s16_from_u8(bytes, 1));
    else
        u8_store(to + index, bytes);
}

SPECIALISED void convert_as(bool is_widened, uint8_t flip, uint8_t *to, const uint8_t *from,
                            int count) {
    int done = 0;
    for (; done + U8_LANES <= count; done += U8_LANES) {
        store_converted(is_widened, to, done, u8_load(from + done) ^ flip);
    }
    if (done < count) {
        store_converted(is_widened, to, done, bytes_load(from + done, count - done) ^ flip);
    }
}

// convert() and pad() return the end of their elements, but may write on to the end of a vector.
static uint8_t *convert(const LowpInput *input, uint8_t *to, const uint8_t *from, int count) {
    if (input->is_widened)
        convert_as(true, input->flip, to, from, count);
    else
        convert_as(false, input->flip, to, from, count);
    return to + (ptrdiff_t)count * input->size;
}

static uint8_t *pad(const LowpInput *input, uint8_t *to, int pixels) {
    const int count = pixels * input->op->layer.shape.channels;
    for (int done = 0; done < count; done += U8_LANES)
        store_converted(input->is_widened, to, done, u8_splat((uint8_t)input->zero_point));
    return to + (ptrdiff_t)count * input->size;
}

static void convert_rows(const void *context, AssayRange rows) {
    const LowpInput *input = context;
    const AssayTensor *src = &input->op->layer.src;
    const AssayShape image = input->op->layer.shape;
    const AssayPad padding = input->op->window.pad;
    const int left = assay_min(padding.left, input->extent.width);
    const int inside = assay_min(input->extent.width - left, image.width);
    const int joined = src->stride == image.channels ? inside : 1;
    for (int row = rows.first; row < rows.end; row++) {
        uint8_t *to = input->converted + row * input->pitch;
        AssayPoint at = {0, 0, row % input->extent.height - padding.top,
                         row / input->extent.height};
        if (at.z < 0 || at.z >= image.height) {
            pad(input, to, input->extent.width);
            continue;
        }
        to = pad(input, to, left);
        for (; at.y < inside; at.y += joined)
            to = convert(input, to, assay_address(src, at), joined * image.channels);
        pad(input, to, input->extent.width - left - inside);
    }
}

void PER_ISA(lowp_input_convert)(const AssayCall *call, const LowpInput *input) {
    if (!input->is_pointwise)
        assay_parallel_with(call, input->extent.height * input->op->layer.shape.batches,
                            convert_rows, input);
}

SPECIALISED void convert_pixels(bool is_widened, const LowpInput *input, uint8_t *to,
                                LowpTiles *tiles) {
    const uint8_t flip = input->flip;
    const int length = input->stretches.length;
    const ptrdiff_t pitch = input->pitch;
    for (int i = 0, rows = tiles->rows; i < rows; i++, to += pitch) {
        convert_as(is_widened, flip, to, tiles->a[i], length);
        tiles->a[i] = to;
    }
}

void PER_ISA(lowp_input_take)(const LowpInput *input, int thread, LowpTiles *restrict tiles) {
    tiles->ahead = tiles->a[0] + tiles->rows * input->steps.x;
    if (!input->is_pointwise || input->is_in_place)
        return;
    uint8_t *own = input->converted + thread * MAX_BAND_ROWS * input->pitch;
    if (input->is_widened)
        convert_pixels(true, input, own, tiles);
    else
        convert_pixels(false, input, own, tiles);
}

// Bytes are summed as unsigned. Widened elements can be summed as bytes too, since their upper
// bytes are 0.
uint32_t PER_ISA(lowp_input_sum)(const LowpInput *input, const uint8_t *row) {
    const Stretches stretches = input->stretches;
    const uint8_t flip = input->is_widened ? 0 : DOT_FLIP;
    const int bytes = stretches.length * input->size;
    const vu8 last = u8_load(input->last_mask);
    vu32 sums = {0};
    for (int i = 0; i < stretches.count; i++) {
        const uint8_t *from = row + stretches.offsets[i];
        for (int left = bytes; left >= VECTOR_BYTES; left -= VECTOR_BYTES, from += VECTOR_BYTES)
            sums += u32_fold_bytes(u8_load(from) ^ flip);
        sums += u32_fold_bytes((u8_load(from) ^ flip) & last);
    }
    return u32_total(sums) - flip * (uint32_t)(stretches.count * stretches.length);
}
