// The AVX512 part of kernels/simd/interleave.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_INTERLEAVE_AVX512_H
#define ASSAY_KERNELS_X86_INTERLEAVE_AVX512_H

// Selects the segments numbered a, b, c and d from the twelve in three vectors.
SPECIALISED vu8 segments_pick(const vu8 vectors[3], int a, int b, int c, int d) {
    const __m512i order =
        _mm512_setr_epi64(2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1);
    const __mmask8 from_last = 3 * (a / 8 | b / 8 << 2 | c / 8 << 4 | d / 8 << 6);
    const __m512i others =
        _mm512_permutex2var_epi64((__m512i)vectors[0], order, (__m512i)vectors[1]);
    return (vu8)_mm512_mask_permutexvar_epi64(others, from_last, order, (__m512i)vectors[2]);
}

SPECIALISED void segments_load3(const uint8_t *from, vu8 triple[3]) {
    const vu8 stored[] = {u8_load(from), u8_load(from + U8_LANES), u8_load(from + 2 * U8_LANES)};
    for (int i = 0; i < 3; i++)
        triple[i] = segments_pick(stored, i, i + 3, i + 6, i + 9);
}

SPECIALISED void segments_store3(uint8_t *to, const vu8 triple[3]) {
    u8_store(to, segments_pick(triple, 0, 4, 8, 1));
    u8_store(to + U8_LANES, segments_pick(triple, 5, 9, 2, 6));
    u8_store(to + 2 * U8_LANES, segments_pick(triple, 10, 3, 7, 11));
}

static inline vu8 spread_order(vu8 values) {
    return restore_order(4, values); // a transposition, which is its own inverse
}

static inline vu8 u8_select(vu8 mask, vu8 chosen, vu8 other) {
    return (vu8)_mm512_ternarylogic_epi32((__m512i)mask, (__m512i)chosen, (__m512i)other, 0xCA);
}

static inline void s16_store_bytes(uint8_t *to, vs16 values) {
    _mm256_storeu_si256((void *)to, _mm512_cvtepi16_epi8((__m512i)values));
}

static inline vu8 segments_shuffle(vu8 values, vu8 indices) {
    return (vu8)_mm512_shuffle_epi8((__m512i)values, (__m512i)indices);
}

static inline vu8 u8_add_saturated(vu8 a, vu8 b) {
    return (vu8)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

static inline vu8 u8_subtract_saturated(vu8 a, vu8 b) {
    return (vu8)_mm512_subs_epu8((__m512i)a, (__m512i)b);
}

static inline vs16 s16_add_pairs(vu8 values) {
    return (vs16)_mm512_maddubs_epi16((__m512i)values, _mm512_set1_epi8(1));
}

static inline vu8 s8_from_s16(vs16 low, vs16 high) {
    return (vu8)_mm512_packs_epi16((__m512i)low, (__m512i)high);
}

#endif
