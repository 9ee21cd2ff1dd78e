// The AVX512 part of kernels/simd/levels.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_LEVELS_AVX512_H
#define ASSAY_KERNELS_X86_LEVELS_AVX512_H

static inline vs32 s32_round(vf32 values) {
    return (vs32)_mm512_cvtps_epi32(values);
}

SPECIALISED vs32 s32_load_bytes(const uint8_t *from, int count) {
    return (vs32)_mm512_cvtepu8_epi32(count >= S32_LANES
                                          ? _mm_loadu_si128((const void *)from)
                                          : _mm_maskz_loadu_epi8(first_lanes(count), from));
}

SPECIALISED void s32_store_bytes(uint8_t *to, int count, vs32 values) {
    const __m128i bytes = _mm512_cvtepi32_epi8((__m512i)values);
    if (count >= S32_LANES)
        _mm_storeu_si128((void *)to, bytes);
    else
        _mm_mask_storeu_epi8(to, first_lanes(count), bytes);
}

static inline vf32 f32_even_lanes(vf32 first, vf32 second) {
    const __m512i evens =
        _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm512_permutex2var_ps(first, evens, second);
}

#endif
