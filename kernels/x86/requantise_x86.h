// The x86 part of kernels/simd/requantise.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_REQUANTISE_X86_H
#define ASSAY_KERNELS_X86_REQUANTISE_X86_H

// a * b / 2^31, with halves up.
static inline vs32 s32_mul_rounded(vs32 a, int32_t b) {
#if VECTOR_BYTES == 64
    const __m512i factor = _mm512_set1_epi32(b);
    const __m512i even = _mm512_mul_epi32((__m512i)a, factor) + (1 << 30);
    const __m512i odd =
        _mm512_mul_epi32(_mm512_shuffle_epi32((__m512i)a, _MM_PERM_DDBB), factor) + (1 << 30);
    return (vs32)_mm512_mask_blend_epi32(0xAAAA, _mm512_srli_epi64(even, 31), odd + odd);
#else
    const __m256i factor = _mm256_set1_epi32(b);
    const __m256i even = _mm256_mul_epi32((__m256i)a, factor) + (1 << 30);
    const __m256i odd = _mm256_mul_epi32(_mm256_srli_epi64((__m256i)a, 32), factor) + (1 << 30);
    return (vs32)_mm256_blend_epi32(_mm256_srli_epi64(even, 31), odd + odd, 0xAA);
#endif
}

// Negative values lose 1, and the last bit shifted out then takes halves up.
static inline vs32 s32_scale(vs32 sums, int32_t multiplier, int shift) {
    const vs32 high = s32_mul_rounded(sums, multiplier);
    if (shift == 0)
        return high;
    return (((high + (sums >> 31)) >> (shift - 1)) + 1) >> 1;
}

#endif
