// The AVX512 part of the integer vector layer. Include kernels/simd/integer.h instead.
#ifndef ASSAY_KERNELS_X86_INTEGER_AVX512_H
#define ASSAY_KERNELS_X86_INTEGER_AVX512_H

static inline vu8 u8_min(vu8 a, vu8 b) {
    return (vu8)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

static inline vu8 u8_max(vu8 a, vu8 b) {
    return (vu8)_mm512_max_epu8((__m512i)a, (__m512i)b);
}

static inline vs16 s16_min(vs16 a, vs16 b) {
    return (vs16)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

static inline vs16 s16_max(vs16 a, vs16 b) {
    return (vs16)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

static inline vs16 s16_from_u8(vu8 values, int half) {
    const __m512i zero = _mm512_setzero_si512();
    return (vs16)(half ? _mm512_unpackhi_epi8((__m512i)values, zero)
                       : _mm512_unpacklo_epi8((__m512i)values, zero));
}

static inline vs16 s16_weighted_sum(vu8 a, int8_t a_weight, vu8 b, int8_t b_weight, int half) {
    __asm__("" : "+v"(a)); // or GCC loads the vectors again for each half
    __asm__("" : "+v"(b));
    const __m512i weights =
        _mm512_unpacklo_epi8(_mm512_set1_epi8(a_weight), _mm512_set1_epi8(b_weight));
    const __m512i pairs = half ? _mm512_unpackhi_epi8((__m512i)a, (__m512i)b)
                               : _mm512_unpacklo_epi8((__m512i)a, (__m512i)b);
    return (vs16)_mm512_maddubs_epi16(pairs, weights);
}

static inline vs32 s32_weighted_sum(vs16 a, int16_t a_weight, vs16 b, int16_t b_weight, int half) {
    const __m512i weights =
        _mm512_unpacklo_epi16(_mm512_set1_epi16(a_weight), _mm512_set1_epi16(b_weight));
    const __m512i pairs = half ? _mm512_unpackhi_epi16((__m512i)a, (__m512i)b)
                               : _mm512_unpacklo_epi16((__m512i)a, (__m512i)b);
    return (vs32)_mm512_madd_epi16(pairs, weights);
}

static inline vu8 u8_from_s16(vs16 low, vs16 high) {
    return (vu8)_mm512_packus_epi16((__m512i)low, (__m512i)high);
}

static inline vs16 s16_from_s32(vs32 low, vs32 high) {
    return (vs16)_mm512_packs_epi32((__m512i)low, (__m512i)high);
}

static inline vu8 segments_interleave(vu8 a, vu8 b, int half) {
    const __m512i order = half ? _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15)
                               : _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    return (vu8)_mm512_permutex2var_epi64((__m512i)a, order, (__m512i)b);
}

static inline vu8 segments_load(const uint8_t *bytes, ptrdiff_t pitch) {
    __m512i all = _mm512_castsi128_si512(_mm_loadu_si128((const void *)bytes));
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(bytes + pitch)), 1);
    all = _mm512_inserti32x4(all, _mm_loadu_si128((const void *)(bytes + 2 * pitch)), 2);
    return (vu8)_mm512_inserti32x4(all, _mm_loadu_si128((const void *)(bytes + 3 * pitch)), 3);
}

static inline vu8 segments_zip(int size, vu8 a, vu8 b, int half) {
    const __m512i x = (__m512i)a;
    const __m512i y = (__m512i)b;
    if (size == 1)
        return (vu8)(half ? _mm512_unpackhi_epi8(x, y) : _mm512_unpacklo_epi8(x, y));
    if (size == 2)
        return (vu8)(half ? _mm512_unpackhi_epi16(x, y) : _mm512_unpacklo_epi16(x, y));
    return (vu8)(half ? _mm512_unpackhi_epi32(x, y) : _mm512_unpacklo_epi32(x, y));
}

#endif
