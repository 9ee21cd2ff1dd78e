// The AVX512 part of kernels/simd/pixels.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_PIXELS_AVX512_H
#define ASSAY_KERNELS_X86_PIXELS_AVX512_H

static inline __mmask64 first_bytes(int count) {
    return count > 0 ? (1ULL << count) - 1 : 0;
}

static inline vs16 s16_add_magnitudes(vs16 a, vs16 b) {
    const __m512i sum =
        _mm512_adds_epu16(_mm512_abs_epi16((__m512i)a), _mm512_abs_epi16((__m512i)b));
    return (vs16)_mm512_min_epu16(sum, _mm512_set1_epi16(INT16_MAX));
}

// The greatest sum of squares wraps round to -2^31, so its sign is dropped.
static inline vs32 s32_hypot(vs16 a, vs16 b, int half) {
    const vs16 pairs = (vs16)segments_zip(2, (vu8)a, (vu8)b, half);
    const vf32 sum = _mm512_cvtepi32_ps((__m512i)s32_dot_pairs(pairs, pairs));
    return (vs32)_mm512_cvtps_epi32(_mm512_sqrt_ps((vf32)((vs32)sum & INT32_MAX)));
}

static inline vu32 u32_fold_bytes(vu8 values) {
    return (vu32)_mm512_sad_epu8((__m512i)values, _mm512_setzero_si512());
}

static inline vu32 u32_fold_squares(vu8 values) {
    const vs16 even = (vs16)((vu16)values & 0xFF);
    const vs16 odd = (vs16)((vu16)values >> 8);
    return (vu32)(s32_dot_pairs(even, even) + s32_dot_pairs(odd, odd));
}

static inline vs16 s16_running_sum(vs16 values) {
    values += (vs16)_mm512_bslli_epi128((__m512i)values, 2);
    values += (vs16)_mm512_bslli_epi128((__m512i)values, 4);
    values += (vs16)_mm512_bslli_epi128((__m512i)values, 8);
    const __m512i zero = _mm512_setzero_si512();
    const __m512i lasts = _mm512_shuffle_epi8((__m512i)values, _mm512_set1_epi16(0x0F0E));
    const vs16 before = (vs16)_mm512_alignr_epi64(lasts, zero, 6);
    return values + before + (vs16)_mm512_alignr_epi64((__m512i)(before + (vs16)lasts), zero, 4);
}

static inline vu32 u32_widen(vs16 values, int part) {
    return (vu32)_mm512_cvtepu16_epi32(part ? _mm512_extracti64x4_epi64((__m512i)values, 1)
                                            : _mm512_castsi512_si256((__m512i)values));
}

static inline vf64 f64_widen(vf32 values, int part) {
    return _mm512_cvtps_pd(part ? _mm512_extractf32x8_ps(values, 1)
                                : _mm512_castps512_ps256(values));
}

static inline vu32 u32_splat_last(vu32 values) {
    return (vu32)_mm512_permutexvar_epi32(_mm512_set1_epi32(S32_LANES - 1), (__m512i)values);
}

typedef struct {
    __m512i quarters[4];
} ByteTable;

static inline ByteTable byte_table_load(const uint8_t *bytes) {
    ByteTable table;
    memcpy(&table, bytes, sizeof table);
    return table;
}

// Looks up the 16-bit pair of entries that contains the entry indexed by each lane's high byte.
static inline vu16 look_up_pairs(const ByteTable *table, vu16 lanes) {
    const __m512i *quarters = table->quarters;
    const __m512i places = (__m512i)(lanes >> 9);
    return (vu16)_mm512_mask_blend_epi16(
        _mm512_movepi16_mask((__m512i)lanes),
        _mm512_permutex2var_epi16(quarters[0], places, quarters[1]),
        _mm512_permutex2var_epi16(quarters[2], places, quarters[3]));
}

// This permutes 16-bit pairs, because permuting single bytes would need AVX512-VBMI.
static inline vu8 u8_look_up(const ByteTable *table, vu8 indices) {
    const vu16 lanes = (vu16)indices;
    const vu16 even = look_up_pairs(table, lanes << 8) >> ((lanes << 3) & 8);
    const vu16 odd = look_up_pairs(table, lanes) << (~(lanes >> 5) & 8);
    return (vu8)((even & 0x00FF) | (odd & 0xFF00));
}

#endif
