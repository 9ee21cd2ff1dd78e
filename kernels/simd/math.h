// Elementary functions on the vector layer.
#ifndef ASSAY_KERNELS_SIMD_MATH_H
#define ASSAY_KERNELS_SIMD_MATH_H

#include "kernels/simd/integer.h"

// 2^x within 2 ulps, for x from -infinity to 127. A result near the subnormals may come out as 0.
static inline vf32 f32_exp2(vf32 x) {
    const vf32 limited = f32_max(f32_splat(F32_ZERO_EXPONENT), x);
    const vf32 whole = f32_round(limited);
    const vf32 rest = limited - whole;
    // This quintic is exact at 0, and has the least relative error from -1/2 to 1/2, which is 9e-8.
    vf32 power = f32_fma(f32_splat(0.00132647294F), rest, f32_splat(0.00967151424F));
    power = f32_fma(power, rest, f32_splat(0.0555073375F));
    power = f32_fma(power, rest, f32_splat(0.240222421F));
    power = f32_fma(power, rest, f32_splat(0.693146978F));
    power = f32_fma(power, rest, f32_splat(1));
    return f32_ldexp(power, whole);
}

// log2(x) of a positive normal number, within 2^-21 and half an ulp.
static inline vf32 f32_log2(vf32 x) {
    enum { FRACTION_BITS = 23, ROOT_OF_HALF = 0x3F3504F3 };
    const vs32 exponent = ((vs32)x - ROOT_OF_HALF) >> FRACTION_BITS;
    const vf32 rest = (vf32)((vs32)x - exponent * (1 << FRACTION_BITS)) - 1;
    // This is the minimax polynomial for 1 + rest from sqrt(1/2) to sqrt(2). Its error is 3e-7.
    vf32 slope = f32_fma(f32_splat(0.170635566F), rest, f32_splat(-0.272700191F));
    slope = f32_fma(slope, rest, f32_splat(0.297263086F));
    slope = f32_fma(slope, rest, f32_splat(-0.358961612F));
    slope = f32_fma(slope, rest, f32_splat(0.480464995F));
    slope = f32_fma(slope, rest, f32_splat(-0.721375883F));
    slope = f32_fma(slope, rest, f32_splat(1.44269967F));
    return f32_fma(slope, rest, f32_from_s32(exponent));
}

#endif
