// The AVX2 part of kernels/simd/masks.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_MASKS_AVX2_H
#define ASSAY_KERNELS_X86_MASKS_AVX2_H

static inline bool mask_any(vu8 mask) {
    return _mm256_movemask_epi8((__m256i)mask) != 0;
}

static inline uint64_t mask_bits(int size, vu8 mask) {
    const __m256i lanes = (__m256i)mask;
    if (size == 1)
        return (uint32_t)_mm256_movemask_epi8(lanes);
    if (size == 2)
        return (uint32_t)_mm_movemask_epi8(
            _mm_packs_epi16(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1)));
    return (uint32_t)_mm256_movemask_ps((vf32)mask);
}

static inline uint64_t u8_equal_bits(vu8 a, vu8 b) {
    return mask_bits(1, (vu8)(a == b));
}

static inline vu8 mask_from_bits(uint64_t bits) {
    const int64_t each = 0x0101010101010101;
    const vu8 weights = (vu8)_mm256_set1_epi64x((int64_t)0x8040201008040201U);
    const vu8 bytes = (vu8)_mm256_shuffle_epi8(_mm256_set1_epi32((int32_t)bits),
                                               _mm256_setr_epi64x(0, each, 2 * each, 3 * each));
    return (vu8)((bytes & weights) == weights);
}

static inline vu16 u16_mul_high(vu16 a, uint16_t b) {
    return (vu16)_mm256_mulhi_epu16((__m256i)a, _mm256_set1_epi16((int16_t)b));
}

#endif
