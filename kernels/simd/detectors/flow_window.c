// Gradients are computed only inside the window, and are never stored for the whole image. A
// difference is at most 32 * 255 and a gradient 16 * 255, so a 32-bit lane holds the sum of the 2 *
// 31 products of a strip.
#include "kernels/simd/detectors/flow_window.h"

// Interpolation and the Scharr mask read this many pixels before and after the window.
enum { BEFORE = 1, AFTER = 2, AROUND = BEFORE + AFTER };
enum {
    PATCH_WIDTH = FLOW_MAX_STRIPS * S16_LANES + AROUND,
    PATCH_HEIGHT = FLOW_MAX_WINDOW + AROUND
};
enum { VALUE_SHIFT = FLOW_WEIGHT_BITS - FLOW_SAMPLE_BITS };

typedef struct {
    const uint8_t *corner; // the first pixel of the window
    ptrdiff_t stride;
    int16_t upper[2], lower[2]; // bilinear weights
} View;

typedef uint8_t Patch[PATCH_HEIGHT][PATCH_WIDTH];

// The values in one row at each sample's left pixel and at its right one.
typedef struct {
    vs16 left, right;
} Pair;

// One row's pixels, and the results of the two horizontal passes of the separable Scharr masks.
typedef struct {
    Pair pixels, differences, smoothed;
} Line;

// Copies the pixels that a window needs from (left, top) on, and replicates the border.
static void copy_patch(Patch patch, const AssayTensor *image, int size, int left, int top) {
    const int first = left < 0;
    const int end = assay_min(size + AROUND, image->shape.width - left);
    memset(patch, 0, sizeof(Patch));
    for (int j = 0; j < size + AROUND; j++) {
        const int y = assay_clamp(top + j, 0, image->shape.height - 1);
        const uint8_t *from = (const uint8_t *)image->data + y * image->stride + (left + first);
        memcpy(patch[j] + first, from, (size_t)(end - first));
        patch[j][0] = *from;
        patch[j][size + AROUND - 1] = patch[j][end - 1];
    }
}

// Views the image in place, or a patch copied from it if whole vectors would reach outside.
SPECIALISED View view_window(Patch patch, const AssayTensor *image, int size, Ticks centre) {
    const int left = (centre.x >> FLOW_TICK_BITS) - size / 2;
    const int top = (centre.y >> FLOW_TICK_BITS) - size / 2;
    const int right = centre.x & (FLOW_TICKS - 1);
    const int down = centre.y & (FLOW_TICKS - 1);
    View view = {(const uint8_t *)image->data + top * image->stride + left,
                 image->stride,
                 {(FLOW_TICKS - right) * (FLOW_TICKS - down), right * (FLOW_TICKS - down)},
                 {(FLOW_TICKS - right) * down, right * down}};
    if (left < BEFORE || left + assay_round_up(size, S16_LANES) + AFTER > image->shape.width ||
        top < BEFORE || top + size + AFTER > image->shape.height) {
        copy_patch(patch, image, size, left - BEFORE, top - BEFORE);
        view.corner = &patch[BEFORE][BEFORE];
        view.stride = PATCH_WIDTH;
    }
    return view;
}

SPECIALISED vs16 interpolate(const View *view, Pair upper, Pair lower, int shift) {
    vs32 halves[2];
    for (int half = 0; half < 2; half++) {
        vs32 sum = (vs32){0} + (1 << (shift - 1));
        sum = s32_add_weighted(sum, upper.left, upper.right, view->upper, half);
        halves[half] = s32_add_weighted(sum, lower.left, lower.right, view->lower, half) >> shift;
    }
    return s16_from_s32(halves[0], halves[1]);
}

SPECIALISED Pair load_pair(const uint8_t *pixels) {
    return (Pair){s16_load_bytes(pixels), s16_load_bytes(pixels + 1)};
}

SPECIALISED vs16 smooth(vs16 before, vs16 centre, vs16 after) {
    return 3 * (before + after) + 10 * centre;
}

SPECIALISED Line load_line(const uint8_t *pixels) {
    const vs16 before = s16_load_bytes(pixels - 1);
    const Pair pair = load_pair(pixels);
    const vs16 after = s16_load_bytes(pixels + 2);
    return (Line){pair,
                  {pair.right - before, after - pair.left},
                  {smooth(before, pair.left, pair.right), smooth(pair.left, pair.right, after)}};
}

SPECIALISED Pair gradients_x(Line above, Line line, Line below) {
    return (Pair){smooth(above.differences.left, line.differences.left, below.differences.left),
                  smooth(above.differences.right, line.differences.right, below.differences.right)};
}

SPECIALISED Pair gradients_y(Line above, Line below) {
    return (Pair){below.smoothed.left - above.smoothed.left,
                  below.smoothed.right - above.smoothed.right};
}

// All ones in the first `count` lanes.
static vs16 first_of_lanes(int count) {
    vs16 numbers;
    for (int i = 0; i < S16_LANES; i++)
        numbers[i] = (int16_t)i;
    return numbers < s16_splat((int16_t)count);
}

static void sample_strip(FlowSamples *samples, View view, int size, int x) {
    const vs16 inside = first_of_lanes(size - x);
    const uint8_t *pixels = view.corner + x;
    const Line first = load_line(pixels - view.stride);
    Line above = load_line(pixels);
    Line line = load_line(pixels + view.stride);
    Pair upper_x = gradients_x(first, above, line);
    Pair upper_y = gradients_y(first, line);
    for (int y = 0; y < size; y++) {
        const Line below = load_line(pixels + (y + 2) * view.stride);
        const Pair lower_x = gradients_x(above, line, below);
        const Pair lower_y = gradients_y(above, below);
        samples[y] = (FlowSamples){interpolate(&view, above.pixels, line.pixels, VALUE_SHIFT),
                                   interpolate(&view, upper_x, lower_x, FLOW_WEIGHT_BITS) & inside,
                                   interpolate(&view, upper_y, lower_y, FLOW_WEIGHT_BITS) & inside};
        above = line;
        line = below;
        upper_x = lower_x;
        upper_y = lower_y;
    }
}

// Totals of 32-bit lanes, split at bit 16 so that none overflows.
typedef struct {
    vs32 low, high;
} Total;

SPECIALISED void total_add(Total *total, vs32 values) {
    total->low += values & 0xFFFF;
    total->high += values >> 16;
}

SPECIALISED int64_t total_of(Total total) {
    return (int32_t)u32_total((vu32)total.high) * (int64_t)0x10000 + u32_total((vu32)total.low);
}

void PER_ISA(flow_take_window)(FlowWindow *window, const AssayTensor *image, Ticks centre) {
    assert(window->size <= FLOW_MAX_WINDOW && flow_fits(image->shape, window->size, centre));
    const int size = window->size;
    Patch patch;
    const View view = view_window(patch, image, size, centre);
    Total totals[3] = {0};
    for (int x = 0; x < size; x += S16_LANES) {
        FlowSamples *samples = window->strips[x / S16_LANES];
        sample_strip(samples, view, size, x);
        vs32 sums[3] = {0};
        for (int y = 0; y < size; y++) {
            sums[0] += s32_dot_pairs(samples[y].gx, samples[y].gx);
            sums[1] += s32_dot_pairs(samples[y].gx, samples[y].gy);
            sums[2] += s32_dot_pairs(samples[y].gy, samples[y].gy);
        }
        for (int i = 0; i < 3; i++)
            total_add(&totals[i], sums[i]);
    }
    window->xx = total_of(totals[0]);
    window->xy = total_of(totals[1]);
    window->yy = total_of(totals[2]);
}

FlowMismatch PER_ISA(flow_compare)(const FlowWindow *window, const AssayTensor *image,
                                   Ticks centre) {
    assert(window->size <= FLOW_MAX_WINDOW && flow_fits(image->shape, window->size, centre));
    const int size = window->size;
    Patch patch;
    const View view = view_window(patch, image, size, centre);
    Total totals[2] = {0};
    for (int x = 0; x < size; x += S16_LANES) {
        const FlowSamples *samples = window->strips[x / S16_LANES];
        vs32 sums[2] = {0};
        Pair upper = load_pair(view.corner + x);
        for (int y = 0; y < size; y++) {
            const Pair lower = load_pair(view.corner + x + (y + 1) * view.stride);
            const vs16 difference =
                samples[y].value - interpolate(&view, upper, lower, VALUE_SHIFT);
            sums[0] += s32_dot_pairs(difference, samples[y].gx);
            sums[1] += s32_dot_pairs(difference, samples[y].gy);
            upper = lower;
        }
        for (int i = 0; i < 2; i++)
            total_add(&totals[i], sums[i]);
    }
    return (FlowMismatch){total_of(totals[0]), total_of(totals[1])};
}
