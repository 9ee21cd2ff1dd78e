// Converts between quantised bytes and vectors of F32. kernels/common/levels.h defines a "level".
//
// Besides what is here, the header of each instruction set has:
//
//   s32_round(values)                   to nearest, ties to even; they must fit
//   s32_load_bytes(from, count)         up to S32_LANES bytes, widened in order
//   s32_store_bytes(to, count, values)  the way back, for values from 0 to 255
//   f32_even_lanes(first, second)       those of one vector, and then those of the other
#ifndef ASSAY_KERNELS_SIMD_LEVELS_H
#define ASSAY_KERNELS_SIMD_LEVELS_H

#include "kernels/common/levels.h"
#include "kernels/simd/numbers.h"
#include "kernels/simd/pixels.h"

static inline uint64_t word_load_part(const uint8_t *from, int count) {
    uint64_t word = 0;
    for (int i = 0; i < count; i++)
        word |= (uint64_t)from[i] << 8 * i;
    return word;
}

static inline void word_store_part(uint8_t *to, int count, uint64_t word) {
    for (int i = 0; i < count; i++)
        to[i] = (uint8_t)(word >> 8 * i);
}

#if defined(VECTOR_IS_AVX512)
#include "kernels/x86/levels_avx512.h"
#elif defined(VECTOR_IS_AVX2)
#include "kernels/x86/levels_avx2.h"
#elif defined(VECTOR_IS_NEON)
#include "kernels/neon/levels_neon.h"
#else
#error "this instruction set has no part of levels.h"
#endif

// Like reals_load(), but U8 stands for either quantised type, whose bytes are XORed with `flip`.
// The lanes past `count` then hold `flip`.
SPECIALISED vf32 levels_load(AssayType type, int flip, const void *array, ptrdiff_t index,
                             int count) {
    if (type != ASSAY_U8)
        return reals_load(type, array, index, count);
    return f32_from_s32(s32_load_bytes((const uint8_t *)array + index, count) ^ flip);
}

// Like reals_store(). Levels are rounded to nearest, and the results must lie from 0 to 255.
SPECIALISED void levels_store(AssayType type, int flip, void *array, ptrdiff_t index, int count,
                              vf32 values) {
    if (type == ASSAY_U8)
        s32_store_bytes((uint8_t *)array + index, count, s32_round(values) ^ flip);
    else
        reals_store(type, array, index, count, values);
}

// Widens one quarter of the bytes, in the lane order that u8_from_quarters() undoes.
SPECIALISED vs32 s32_quarter(vu8 bytes, int quarter) {
    return (vs32)segments_zip(2, (vu8)s16_from_u8(bytes, quarter / 2), (vu8){0}, quarter % 2);
}

// Rounds and saturates to bytes. If the quarters are consecutive vectors in memory, and did not
// come from s32_quarter(), the result needs restore_order().
static inline vu8 u8_from_quarters(const vf32 quarters[QUARTERS]) {
    return u8_from_s16(s16_from_s32(s32_round(quarters[0]), s32_round(quarters[1])),
                       s16_from_s32(s32_round(quarters[2]), s32_round(quarters[3])));
}

#endif
