// The NEON part of kernels/simd/requantise.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_REQUANTISE_NEON_H
#define ASSAY_KERNELS_NEON_REQUANTISE_NEON_H

// NEON's rounding shift rounds halves up. To round them away from zero, negative values first lose
// 1, unless the shift is 0.
static inline vs32 s32_scale(vs32 sums, int32_t multiplier, int shift) {
    const int32x4_t high = vqrdmulhq_n_s32((int32x4_t)sums, multiplier);
    const int32x4_t left = vdupq_n_s32(-shift);
    return (vs32)vrshlq_s32(vsraq_n_s32(high, vandq_s32(high, left), 31), left);
}

#endif
