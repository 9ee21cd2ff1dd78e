// The x86 part of kernels/simd/requantise.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_REQUANTISE_X86_H
#define ASSAY_KERNELS_X86_REQUANTISE_X86_H

#if defined(VECTOR_IS_AVX512)
// Both roundings fold into one addition to the 64-bit product. A negative product gets a smaller
// addend, so that its halves round away from zero.
static inline __m512i add_rounding(__m512i product, int shift) {
    const int64_t up = (1 << 30) + (shift > 0 ? 1LL << (30 + shift) : 0);
    const int64_t down = shift > 0 ? up - (1LL << 31) : up;
    return _mm512_mask_add_epi64(product + up, _mm512_movepi64_mask(product), product,
                                 _mm512_set1_epi64(down));
}

static inline vs32 s32_scale(vs32 sums, int32_t multiplier, int shift) {
    const __m512i factor = _mm512_set1_epi32(multiplier);
    const __m512i odd_sums = _mm512_shuffle_epi32((__m512i)sums, _MM_PERM_DDBB);
    __m512i even = add_rounding(_mm512_mul_epi32((__m512i)sums, factor), shift);
    __m512i odd = add_rounding(_mm512_mul_epi32(odd_sums, factor), shift);
    if (shift == 0) {
        even += even;
        odd += odd;
    }
    const __m512i upper_halves = _mm512_mask_shuffle_epi32(odd, 0x5555, even, _MM_PERM_DDBB);
    return (vs32)_mm512_srav_epi32(upper_halves, _mm512_set1_epi32(assay_max(shift - 1, 0)));
}
#elif defined(VECTOR_IS_AVX2)
// The product rounds halves up. For the shift, negative values first lose 1, and then the last bit
// shifted out is added back, which rounds halves away from zero.
static inline vs32 s32_scale(vs32 sums, int32_t multiplier, int shift) {
    const __m256i factor = _mm256_set1_epi32(multiplier);
    const __m256i even = _mm256_mul_epi32((__m256i)sums, factor) + (1 << 30);
    const __m256i odd = _mm256_mul_epi32(_mm256_srli_epi64((__m256i)sums, 32), factor) + (1 << 30);
    const vs32 high = (vs32)_mm256_blend_epi32(_mm256_srli_epi64(even, 31), odd + odd, 0xAA);
    if (shift == 0)
        return high;
    return (((high + (sums >> 31)) >> (shift - 1)) + 1) >> 1;
}
#endif

#endif
