// The AVX512 part of the integer vector layer. Include kernels/simd/integer.h instead.
#ifndef ASSAY_KERNELS_X86_INTEGER_AVX512_H
#define ASSAY_KERNELS_X86_INTEGER_AVX512_H

static inline vu8 u8_min(vu8 a, vu8 b) {
    return (vu8)_mm512_min_epu8((__m512i)a, (__m512i)b);
}

static inline vu8 u8_max(vu8 a, vu8 b) {
    return (vu8)_mm512_max_epu8((__m512i)a, (__m512i)b);
}

static inline vu8 u8_left_neighbours(vu8 before, vu8 values) {
    const __m512i previous_segments = _mm512_alignr_epi64((__m512i)values, (__m512i)before, 6);
    return (vu8)_mm512_alignr_epi8((__m512i)values, previous_segments, 15);
}

static inline vu8 u8_right_neighbours(vu8 values, vu8 after) {
    const __m512i next_segments = _mm512_alignr_epi64((__m512i)after, (__m512i)values, 2);
    return (vu8)_mm512_alignr_epi8(next_segments, (__m512i)values, 1);
}

static inline vs16 s16_min(vs16 a, vs16 b) {
    return (vs16)_mm512_min_epi16((__m512i)a, (__m512i)b);
}

static inline vs16 s16_max(vs16 a, vs16 b) {
    return (vs16)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

static inline vs16 s16_add_saturated(vs16 a, vs16 b) {
    return (vs16)_mm512_adds_epi16((__m512i)a, (__m512i)b);
}

static inline vs16 s16_from_u8(vu8 values, int half) {
    const __m512i zero = _mm512_setzero_si512();
    return (vs16)(half ? _mm512_unpackhi_epi8((__m512i)values, zero)
                       : _mm512_unpacklo_epi8((__m512i)values, zero));
}

static inline vs16 s16_weighted_sum(vu8 a, int8_t a_weight, vu8 b, int8_t b_weight, int half) {
    __asm__("" : "+v"(a)); // stops GCC from loading the vectors again for each half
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

static inline vs32 s32_mul_fraction(vs32 values, int32_t fraction) {
    const __m512i factor = _mm512_set1_epi32(fraction);
    const __m512i even = _mm512_mul_epi32((__m512i)values, factor);
    const __m512i odd = _mm512_mul_epi32(_mm512_srli_epi64((__m512i)values, 32), factor);
    return (vs32)_mm512_mask_blend_epi32(0xAAAA, _mm512_srli_epi64(even, 31),
                                         _mm512_slli_epi64(odd, 1));
}

static inline vs32 s32_floor(vf32 values) {
    return (vs32)_mm512_cvttps_epi32(f32_floor(values));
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

static inline vs32 s32_add_weighted(vs32 sum, vs16 a, vs16 b, const int16_t weights[2], int half) {
    int32_t both;
    memcpy(&both, weights, sizeof both);
    const vu8 pairs = segments_zip(2, (vu8)a, (vu8)b, half);
    return sum + (vs32)_mm512_madd_epi16((__m512i)pairs, _mm512_set1_epi32(both));
}

#endif
