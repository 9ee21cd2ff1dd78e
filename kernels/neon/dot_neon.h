// The NEON part of kernels/simd/dot.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_DOT_NEON_H
#define ASSAY_KERNELS_NEON_DOT_NEON_H

#define DOT_FEATURE "dotprod"
#define DOT_INSTRUCTION ".arch armv8.2-a+dotprod\n\tsdot"

enum { DOT_FLIP = 0x80 };

// This is assembly because the intrinsic would let the compiler use Armv8.2 in code that older CPUs
// run.
static inline vu32 u32_add_quads(vu32 sum, vu8 a, vu8 b) {
    __asm__(DOT_INSTRUCTION " %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(a), "w"(b));
    return sum;
}

static inline vs16 s16_pair_up(vs16 a, vs16 b, int half) {
    const int64x2_t x = (int64x2_t)a;
    const int64x2_t y = (int64x2_t)b;
    return (vs16)(half ? vzip2q_s64(x, y) : vzip1q_s64(x, y));
}

static inline vu32 u32_add_pairs(vu32 sum, vs16 a, vs16 b, vs16 weights, int half) {
    const int16x4_t x = half ? vget_high_s16(a) : vget_low_s16(a);
    const int16x4_t y = half ? vget_high_s16(b) : vget_low_s16(b);
    return (vu32)vmlal_s16(vmlal_s16((vs32)sum, x, vget_low_s16(weights)), y,
                           vget_high_s16(weights));
}

#endif
