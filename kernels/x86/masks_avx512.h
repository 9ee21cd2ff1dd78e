// The AVX512 part of kernels/simd/masks.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_MASKS_AVX512_H
#define ASSAY_KERNELS_X86_MASKS_AVX512_H

static inline bool mask_any(vu8 mask) {
    return _mm512_movepi8_mask((__m512i)mask) != 0;
}

static inline uint64_t mask_bits(int size, vu8 mask) {
    if (size == 1)
        return _mm512_movepi8_mask((__m512i)mask);
    return size == 2 ? _mm512_movepi16_mask((__m512i)mask) : _mm512_movepi32_mask((__m512i)mask);
}

static inline uint64_t u8_equal_bits(vu8 a, vu8 b) {
    return _mm512_cmpeq_epi8_mask((__m512i)a, (__m512i)b);
}

static inline vu8 mask_from_bits(uint64_t bits) {
    return (vu8)_mm512_movm_epi8(bits);
}

static inline vu16 u16_mul_high(vu16 a, uint16_t b) {
    return (vu16)_mm512_mulhi_epu16((__m512i)a, _mm512_set1_epi16((int16_t)b));
}

#endif
