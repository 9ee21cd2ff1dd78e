// The NEON part of kernels/simd/interleave.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_INTERLEAVE_NEON_H
#define ASSAY_KERNELS_NEON_INTERLEAVE_NEON_H

SPECIALISED void u8_load_interleaved(int count, const uint8_t *from, vu8 *samples) {
    if (count == 2) {
        const uint8x16x2_t two = vld2q_u8(from);
        for (int i = 0; i < 2; i++)
            samples[i] = two.val[i];
    } else if (count == 3) {
        const uint8x16x3_t three = vld3q_u8(from);
        for (int i = 0; i < 3; i++)
            samples[i] = three.val[i];
    } else {
        const uint8x16x4_t four = vld4q_u8(from);
        for (int i = 0; i < 4; i++)
            samples[i] = four.val[i];
    }
}

SPECIALISED void u8_store_interleaved(int count, uint8_t *to, const vu8 *samples) {
    // GCC 9 needs the intrinsics' own type in an initialiser, and clang's macros the parentheses.
    const uint8x16_t a = samples[0];
    const uint8x16_t b = samples[1];
    if (count == 2)
        vst2q_u8(to, ((uint8x16x2_t){{a, b}}));
    else if (count == 3)
        vst3q_u8(to, ((uint8x16x3_t){{a, b, (uint8x16_t)samples[2]}}));
    else
        vst4q_u8(to, ((uint8x16x4_t){{a, b, (uint8x16_t)samples[2], (uint8x16_t)samples[3]}}));
}

static inline vu8 u8_add_saturated(vu8 a, vu8 b) {
    return vqaddq_u8(a, b);
}

static inline vu8 u8_subtract_saturated(vu8 a, vu8 b) {
    return vqsubq_u8(a, b);
}

static inline vs16 s16_add_pairs(vu8 values) {
    return (vs16)vpaddlq_u8(values);
}

static inline void s16_store_bytes(uint8_t *to, vs16 values) {
    vst1_u8(to, vmovn_u16((vu16)values));
}

static inline vs16 s16_scaled_difference(vu8 a, vu8 b, int half) {
    const vu16 difference = half ? vsubl_high_u8(a, b) : vsubl_u8(vget_low_u8(a), vget_low_u8(b));
    return (vs16)(difference << DIFFERENCE_BITS);
}

static inline vu8 s8_from_scaled(vs16 low, vs16 high) {
    return (vu8)vqrshrn_high_n_s16(vqrshrn_n_s16(low, DIFFERENCE_BITS), high, DIFFERENCE_BITS);
}

#endif
