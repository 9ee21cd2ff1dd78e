// The AVX2 part of kernels/simd/levels.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_LEVELS_AVX2_H
#define ASSAY_KERNELS_X86_LEVELS_AVX2_H

static inline vs32 s32_round(vf32 values) {
    return (vs32)_mm256_cvtps_epi32(values);
}

SPECIALISED vs32 s32_load_bytes(const uint8_t *from, int count) {
    const __m128i bytes = count >= S32_LANES
                              ? _mm_loadl_epi64((const void *)from)
                              : _mm_cvtsi64_si128((int64_t)word_load_part(from, count));
    return (vs32)_mm256_cvtepu8_epi32(bytes);
}

SPECIALISED void s32_store_bytes(uint8_t *to, int count, vs32 values) {
    const __m128i words = _mm_packs_epi32(_mm256_castsi256_si128((__m256i)values),
                                          _mm256_extracti128_si256((__m256i)values, 1));
    const __m128i bytes = _mm_packus_epi16(words, words);
    if (count >= S32_LANES)
        _mm_storel_epi64((void *)to, bytes);
    else
        word_store_part(to, count, (uint64_t)_mm_cvtsi128_si64(bytes));
}

static inline vf32 f32_even_lanes(vf32 first, vf32 second) {
    return (vf32)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(first, second, 0x88), 0xD8);
}

#endif
