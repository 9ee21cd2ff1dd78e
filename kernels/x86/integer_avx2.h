// The AVX2 part of the integer vector layer. Include kernels/simd/integer.h instead.
#ifndef ASSAY_KERNELS_X86_INTEGER_AVX2_H
#define ASSAY_KERNELS_X86_INTEGER_AVX2_H

static inline vu8 u8_min(vu8 a, vu8 b) {
    return (vu8)_mm256_min_epu8((__m256i)a, (__m256i)b);
}

static inline vu8 u8_max(vu8 a, vu8 b) {
    return (vu8)_mm256_max_epu8((__m256i)a, (__m256i)b);
}

static inline vu8 u8_left_neighbours(vu8 before, vu8 values) {
    const __m256i previous_segments =
        _mm256_permute2x128_si256((__m256i)before, (__m256i)values, 0x21);
    return (vu8)_mm256_alignr_epi8((__m256i)values, previous_segments, 15);
}

static inline vu8 u8_right_neighbours(vu8 values, vu8 after) {
    const __m256i next_segments = _mm256_permute2x128_si256((__m256i)values, (__m256i)after, 0x21);
    return (vu8)_mm256_alignr_epi8(next_segments, (__m256i)values, 1);
}

static inline vs16 s16_min(vs16 a, vs16 b) {
    return (vs16)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

static inline vs16 s16_max(vs16 a, vs16 b) {
    return (vs16)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

static inline vs16 s16_add_saturated(vs16 a, vs16 b) {
    return (vs16)_mm256_adds_epi16((__m256i)a, (__m256i)b);
}

static inline vs16 s16_from_u8(vu8 values, int half) {
    const __m256i zero = _mm256_setzero_si256();
    return (vs16)(half ? _mm256_unpackhi_epi8((__m256i)values, zero)
                       : _mm256_unpacklo_epi8((__m256i)values, zero));
}

static inline vs16 s16_weighted_sum(vu8 a, int8_t a_weight, vu8 b, int8_t b_weight, int half) {
    __asm__("" : "+v"(a)); // stops GCC from loading the vectors again for each half
    __asm__("" : "+v"(b));
    const __m256i weights =
        _mm256_unpacklo_epi8(_mm256_set1_epi8(a_weight), _mm256_set1_epi8(b_weight));
    const __m256i pairs = half ? _mm256_unpackhi_epi8((__m256i)a, (__m256i)b)
                               : _mm256_unpacklo_epi8((__m256i)a, (__m256i)b);
    return (vs16)_mm256_maddubs_epi16(pairs, weights);
}

static inline vs32 s32_weighted_sum(vs16 a, int16_t a_weight, vs16 b, int16_t b_weight, int half) {
    const __m256i weights =
        _mm256_unpacklo_epi16(_mm256_set1_epi16(a_weight), _mm256_set1_epi16(b_weight));
    const __m256i pairs = half ? _mm256_unpackhi_epi16((__m256i)a, (__m256i)b)
                               : _mm256_unpacklo_epi16((__m256i)a, (__m256i)b);
    return (vs32)_mm256_madd_epi16(pairs, weights);
}

static inline vs32 s32_mul_fraction(vs32 values, int32_t fraction) {
    const __m256i factor = _mm256_set1_epi32(fraction);
    const __m256i even = _mm256_mul_epi32((__m256i)values, factor);
    const __m256i odd = _mm256_mul_epi32(_mm256_srli_epi64((__m256i)values, 32), factor);
    return (vs32)_mm256_blend_epi32(_mm256_srli_epi64(even, 31), _mm256_slli_epi64(odd, 1), 0xAA);
}

static inline vs32 s32_floor(vf32 values) {
    return (vs32)_mm256_cvttps_epi32(f32_floor(values));
}

static inline vu8 u8_from_s16(vs16 low, vs16 high) {
    return (vu8)_mm256_packus_epi16((__m256i)low, (__m256i)high);
}

static inline vs16 s16_from_s32(vs32 low, vs32 high) {
    return (vs16)_mm256_packs_epi32((__m256i)low, (__m256i)high);
}

static inline vu8 segments_interleave(vu8 a, vu8 b, int half) {
    return (vu8)(half ? _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x31)
                      : _mm256_permute2x128_si256((__m256i)a, (__m256i)b, 0x20));
}

static inline vu8 segments_load(const uint8_t *bytes, ptrdiff_t pitch) {
    return (vu8)_mm256_loadu2_m128i((const void *)(bytes + pitch), (const void *)bytes);
}

static inline vu8 segments_zip(int size, vu8 a, vu8 b, int half) {
    const __m256i x = (__m256i)a;
    const __m256i y = (__m256i)b;
    if (size == 1)
        return (vu8)(half ? _mm256_unpackhi_epi8(x, y) : _mm256_unpacklo_epi8(x, y));
    if (size == 2)
        return (vu8)(half ? _mm256_unpackhi_epi16(x, y) : _mm256_unpacklo_epi16(x, y));
    return (vu8)(half ? _mm256_unpackhi_epi32(x, y) : _mm256_unpacklo_epi32(x, y));
}

static inline vs32 s32_add_weighted(vs32 sum, vs16 a, vs16 b, const int16_t weights[2], int half) {
    int32_t both;
    memcpy(&both, weights, sizeof both);
    const vu8 pairs = segments_zip(2, (vu8)a, (vu8)b, half);
    return sum + (vs32)_mm256_madd_epi16((__m256i)pairs, _mm256_set1_epi32(both));
}

#endif
