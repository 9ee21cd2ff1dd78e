// The AVX2 part of kernels/simd/interleave.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_INTERLEAVE_AVX2_H
#define ASSAY_KERNELS_X86_INTERLEAVE_AVX2_H

static inline void segments_load3(const uint8_t *from, vu8 triple[3]) {
    for (int i = 0; i < 3; i++)
        triple[i] = segments_load(from + i * SEGMENT_BYTES, 3 * SEGMENT_BYTES);
}

static inline void segments_store3(uint8_t *to, const vu8 triple[3]) {
    u8_store(to, segments_interleave(triple[0], triple[1], 0));
    u8_store(to + U8_LANES, (vu8)_mm256_blend_epi32((__m256i)triple[2], (__m256i)triple[0], 0xF0));
    u8_store(to + 2 * U8_LANES, segments_interleave(triple[1], triple[2], 1));
}

static inline vu8 spread_order(vu8 values) {
    const __m256i order = _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7);
    return (vu8)_mm256_permutevar8x32_epi32((__m256i)values, order);
}

static inline vu8 u8_select(vu8 mask, vu8 chosen, vu8 other) {
    return (vu8)_mm256_blendv_epi8((__m256i)other, (__m256i)chosen, (__m256i)mask);
}

static inline void s16_store_bytes(uint8_t *to, vs16 values) {
    _mm_storeu_si128((void *)to, _mm_packus_epi16(_mm256_castsi256_si128((__m256i)values),
                                                  _mm256_extracti128_si256((__m256i)values, 1)));
}

static inline vu8 segments_shuffle(vu8 values, vu8 indices) {
    return (vu8)_mm256_shuffle_epi8((__m256i)values, (__m256i)indices);
}

static inline vu8 u8_add_saturated(vu8 a, vu8 b) {
    return (vu8)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

static inline vu8 u8_subtract_saturated(vu8 a, vu8 b) {
    return (vu8)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

static inline vs16 s16_add_pairs(vu8 values) {
    return (vs16)_mm256_maddubs_epi16((__m256i)values, _mm256_set1_epi8(1));
}

static inline vu8 s8_from_s16(vs16 low, vs16 high) {
    return (vu8)_mm256_packs_epi16((__m256i)low, (__m256i)high);
}

#endif
