// The AVX2 part of kernels/simd/pick.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_PICK_AVX2_H
#define ASSAY_KERNELS_X86_PICK_AVX2_H

enum { PICK_LANES = 4, PICK_WINDOW = 16, PICK_UNIT = 1 };

static inline vs32 pick_near(const uint8_t *line, const int32_t *starts, vs32 indices) {
    const __m256i windows =
        _mm256_loadu2_m128i((const void *)(line + starts[1]), (const void *)(line + starts[0]));
    return (vs32)_mm256_shuffle_epi8(windows, (__m256i)indices);
}

static inline vs32 pick_far(const uint8_t *line, const int32_t *starts, vs32 indices) {
    // An index with its top bit set picks 0, so each byte comes from just one of the windows.
    return pick_near(line, starts, (vs32)((vu8)indices + (128 - PICK_WINDOW))) |
           pick_near(line + PICK_WINDOW, starts, (vs32)((vu8)indices - PICK_WINDOW));
}

static inline vs32 pick_scattered(const uint8_t *line, const int32_t *places) {
    return (vs32)_mm256_setr_m128i((__m128i)pick_segment(line, places),
                                   (__m128i)pick_segment(line, places + 4));
}

static inline vu8 restore_order(int sources, vu8 narrowed) {
    const __m256i order = sources == 2 ? _mm256_setr_epi32(0, 1, 4, 5, 2, 3, 6, 7)
                                       : _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return (vu8)_mm256_permutevar8x32_epi32((__m256i)narrowed, order);
}

static inline vs16 s16_load_bytes(const uint8_t *bytes) {
    return (vs16)_mm256_cvtepu8_epi16(_mm_loadu_si128((const void *)bytes));
}

static inline vs16 s16_mul_fraction(vs16 a, vs16 b) {
    return (vs16)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
}

static inline vs32 s32_dot_pairs(vs16 a, vs16 b) {
    return (vs32)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#endif
