// The AVX512 part of kernels/simd/pick.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_PICK_AVX512_H
#define ASSAY_KERNELS_X86_PICK_AVX512_H

enum { PICK_LANES = 16, PICK_WINDOW = 64, PICK_UNIT = 2 };

static inline vs32 pick_near(const uint8_t *line, const int32_t *starts, vs32 indices) {
    return (vs32)_mm512_permutexvar_epi16((__m512i)indices, _mm512_loadu_si512(line + *starts));
}

static inline vs32 pick_far(const uint8_t *line, const int32_t *starts, vs32 indices) {
    return (vs32)_mm512_permutex2var_epi16(_mm512_loadu_si512(line + *starts), (__m512i)indices,
                                           _mm512_loadu_si512(line + *starts + PICK_WINDOW));
}

// Plain loads beat the gather instruction.
static inline vs32 pick_scattered(const uint8_t *line, const int32_t *places) {
    const __m256i low = _mm256_setr_m128i((__m128i)pick_segment(line, places),
                                          (__m128i)pick_segment(line, places + 4));
    const __m256i high = _mm256_setr_m128i((__m128i)pick_segment(line, places + 8),
                                           (__m128i)pick_segment(line, places + 12));
    return (vs32)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

static inline vu8 restore_order(int sources, vu8 narrowed) {
    const __m512i order =
        sources == 2 ? _mm512_setr_epi32(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15)
                     : _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
    return (vu8)_mm512_permutexvar_epi32(order, (__m512i)narrowed);
}

static inline vs16 s16_load_bytes(const uint8_t *bytes) {
    return (vs16)_mm512_cvtepu8_epi16(_mm256_loadu_si256((const void *)bytes));
}

static inline vs16 s16_mul_fraction(vs16 a, vs16 b) {
    return (vs16)_mm512_mulhrs_epi16((__m512i)a, (__m512i)b);
}

static inline vs32 s32_dot_pairs(vs16 a, vs16 b) {
    return (vs32)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

#endif
