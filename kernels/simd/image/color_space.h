// BT.709 in 16-bit lanes. Before the last rounding, each result is within 0.05 of its real value.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_COLOR_SPACE_H
#define ASSAY_KERNELS_SIMD_IMAGE_COLOR_SPACE_H

#include "kernels/simd/image/color_pixels.h"

enum { NO_COLOUR = 128 };

SPECIALISED vs16 times(vs16 values, double fraction) {
    return s16_mul_fraction(values, s16_splat((int16_t)(fraction * 32768)));
}

// Y - G, U - 128 or V - 128, from R - G and B - G, at the same scale.
SPECIALISED vs16 yuv_offset(int channel, vs16 red, vs16 blue) {
    if (channel == 0)
        return times(red, ASSAY_KR) + times(blue, ASSAY_KB);
    if (channel == 1)
        return times(red, -ASSAY_KR / (2 - 2 * ASSAY_KB)) + (blue >> 1);
    return times(blue, -ASSAY_KB / (2 - 2 * ASSAY_KR)) + (red >> 1);
}

// Y, U or V of each pixel.
SPECIALISED vu8 yuv_from_rgb(int channel, Pixels rgb) {
    const vu8 green = rgb.channels[1];
    vs16 offsets[2];
    for (int half = 0; half < 2; half++)
        offsets[half] = yuv_offset(channel, s16_scaled_difference(rgb.channels[0], green, half),
                                   s16_scaled_difference(rgb.channels[2], green, half));
    return s8_from_scaled(offsets[0], offsets[1]) + (channel ? u8_splat(NO_COLOUR) : green);
}

// The sums of each two columns of two rows.
SPECIALISED vs16 block_sums(int channel, Pixels upper, Pixels lower) {
    return s16_add_pairs(upper.channels[channel]) + s16_add_pairs(lower.channels[channel]);
}

// U or V of each two columns of two rows.
SPECIALISED vs16 shared_from_rgb(int channel, Pixels upper, Pixels lower) {
    const vs16 green = block_sums(1, upper, lower);
    const vs16 offset = yuv_offset(channel, (block_sums(0, upper, lower) - green) * 16,
                                   (block_sums(2, upper, lower) - green) * 16);
    return s16_min(times(offset, 1.0 / 64) + NO_COLOUR, s16_splat(UINT8_MAX));
}

// R - Y, G - Y or B - Y, rounded.
SPECIALISED vs16 rgb_offset(int channel, vs16 u, vs16 v) {
    const double red = 2 - 2 * ASSAY_KR;
    const double blue = 2 - 2 * ASSAY_KB;
    const double green = ASSAY_KR + ASSAY_KB - 1;
    const vs16 scaled_u = (u - NO_COLOUR) * 64;
    const vs16 scaled_v = (v - NO_COLOUR) * 64;
    if (channel != 1)
        return channel == 0 ? times(scaled_v, red / 64) : times(scaled_u, blue / 64);
    return times(times(scaled_u, ASSAY_KB * blue / green) + times(scaled_v, ASSAY_KR * red / green),
                 1.0 / 64);
}

// Copies a value from 0 to 255 into both bytes of its lane.
static inline vu8 doubled(vs16 values) {
    return (vu8)((vu16)values * 0x0101);
}

// Y is an integer, so the offset from it can be rounded separately, once for all the pixels that
// share it. The offset is split into a positive and a negative part, so that saturating byte
// arithmetic can apply it.
SPECIALISED vu8 rgb_from_yuv(int channel, Pixels yuv, bool is_shared) {
    vu8 rise;
    vu8 fall;
    if (is_shared) {
        const vs16 offset = rgb_offset(channel, (vs16)yuv.channels[1], (vs16)yuv.channels[2]);
        const vs16 positive = s16_max(offset, s16_splat(0));
        rise = doubled(positive);
        fall = doubled(positive - offset);
    } else {
        vs16 offsets[2];
        for (int half = 0; half < 2; half++)
            offsets[half] = rgb_offset(channel, s16_from_u8(yuv.channels[1], half),
                                       s16_from_u8(yuv.channels[2], half));
        rise = u8_from_s16(offsets[0], offsets[1]);
        fall = u8_from_s16(-offsets[0], -offsets[1]);
    }
    return u8_subtract_saturated(u8_add_saturated(yuv.channels[0], rise), fall);
}

#endif
