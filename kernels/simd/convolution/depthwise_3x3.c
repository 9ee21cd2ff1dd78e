// The kernel walks down strips that are one vector wide. Each input row is loaded once, and is
// added to the three output rows that depend on it.
#include "kernels/simd/convolution/depthwise_3x3.h"

#include "kernels/simd/ramp.h"

typedef struct {
    AssayType type;
    bool is_leftmost, is_rightmost;
    int count; // the lanes in use
} Strip;

typedef struct {
    vf32 left, middle, right;
} Neighbours;

SPECIALISED Neighbours load_neighbours(Strip strip, const void *src, ptrdiff_t index) {
    const vf32 middle = reals_load(strip.type, src, index, strip.count);
    return (Neighbours){strip.is_leftmost ? f32_lanes_up(middle)
                                          : reals_load(strip.type, src, index - 1, F32_LANES),
                        middle,
                        strip.is_rightmost ? f32_lanes_down(middle)
                                           : reals_load(strip.type, src, index + 1, F32_LANES)};
}

SPECIALISED vf32 add_row(vf32 sum, Neighbours row, const vf32 taps[3]) {
    return f32_fma(row.right, taps[2],
                   f32_fma(row.left, taps[0], f32_fma(row.middle, taps[1], sum)));
}

SPECIALISED void sum_strip(Strip strip, const PlaneBand *band, const VectorRamp *ramp,
                           ptrdiff_t x) {
    const vf32 bias = f32_splat(band->weights[0]);
    vf32 taps[9];
    for (int i = 0; i < 9; i++)
        taps[i] = f32_splat(band->weights[1 + i]);
    ptrdiff_t from = x;
    vf32 current = bias;
    if (band->has_row_above)
        current =
            add_row(current, load_neighbours(strip, band->src, from - band->src_stride), taps);
    Neighbours row = load_neighbours(strip, band->src, from);
    current = add_row(current, row, taps + 3);
    vf32 next = add_row(bias, row, taps);
    for (int left = band->rows - !band->has_row_below; left > 0; left--, x += band->dst_stride) {
        from += band->src_stride;
        row = load_neighbours(strip, band->src, from);
        reals_store(strip.type, band->dst, x, strip.count,
                    f32_ramp(ramp, add_row(current, row, taps + 6)));
        current = add_row(next, row, taps + 3);
        next = add_row(bias, row, taps);
    }
    if (!band->has_row_below)
        reals_store(strip.type, band->dst, x, strip.count, f32_ramp(ramp, current));
}

// The last strip overlaps the one before.
SPECIALISED void sum_strips(AssayType type, PlaneBand band, VectorRamp ramp) {
    if (band.width <= F32_LANES) {
        sum_strip((Strip){type, true, true, band.width}, &band, &ramp, 0);
        return;
    }
    sum_strip((Strip){type, true, false, F32_LANES}, &band, &ramp, 0);
    for (int x = F32_LANES; x + F32_LANES < band.width; x += F32_LANES)
        sum_strip((Strip){type, false, false, F32_LANES}, &band, &ramp, x);
    sum_strip((Strip){type, false, true, F32_LANES}, &band, &ramp, band.width - F32_LANES);
}

void PER_ISA(depthwise_3x3)(const WeightedLayer *layer, const PlaneBand *band) {
    assert(band->width > 0 && band->rows > 0);
    if (layer->type == ASSAY_F16)
        sum_strips(ASSAY_F16, *band, vector_ramp(layer->activation));
    else
        sum_strips(ASSAY_F32, *band, vector_ramp(layer->activation));
}
