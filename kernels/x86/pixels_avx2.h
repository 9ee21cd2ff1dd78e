// The AVX2 part of kernels/simd/pixels.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_PIXELS_AVX2_H
#define ASSAY_KERNELS_X86_PIXELS_AVX2_H

static inline vs16 s16_add_magnitudes(vs16 a, vs16 b) {
    const __m256i sum =
        _mm256_adds_epu16(_mm256_abs_epi16((__m256i)a), _mm256_abs_epi16((__m256i)b));
    return (vs16)_mm256_min_epu16(sum, _mm256_set1_epi16(INT16_MAX));
}

// The greatest sum of squares wraps round to -2^31, so its sign is dropped.
static inline vs32 s32_hypot(vs16 a, vs16 b, int half) {
    const vs16 pairs = (vs16)segments_zip(2, (vu8)a, (vu8)b, half);
    const vf32 sum = _mm256_cvtepi32_ps((__m256i)s32_dot_pairs(pairs, pairs));
    return (vs32)_mm256_cvtps_epi32(_mm256_sqrt_ps((vf32)((vs32)sum & INT32_MAX)));
}

static inline vu32 u32_fold_bytes(vu8 values) {
    return (vu32)_mm256_sad_epu8((__m256i)values, _mm256_setzero_si256());
}

static inline vu32 u32_fold_squares(vu8 values) {
    const vs16 even = (vs16)((vu16)values & 0xFF);
    const vs16 odd = (vs16)((vu16)values >> 8);
    return (vu32)(s32_dot_pairs(even, even) + s32_dot_pairs(odd, odd));
}

static inline vs16 s16_running_sum(vs16 values) {
    values += (vs16)_mm256_slli_si256((__m256i)values, 2);
    values += (vs16)_mm256_slli_si256((__m256i)values, 4);
    values += (vs16)_mm256_slli_si256((__m256i)values, 8);
    const __m256i lasts = _mm256_shuffle_epi8((__m256i)values, _mm256_set1_epi16(0x0F0E));
    return values + (vs16)_mm256_permute2x128_si256(lasts, lasts, 0x08);
}

static inline vu32 u32_widen(vs16 values, int part) {
    return (vu32)_mm256_cvtepu16_epi32(part ? _mm256_extracti128_si256((__m256i)values, 1)
                                            : _mm256_castsi256_si128((__m256i)values));
}

static inline vf64 f64_widen(vf32 values, int part) {
    return _mm256_cvtps_pd(part ? _mm256_extractf128_ps(values, 1)
                                : _mm256_castps256_ps128(values));
}

static inline vu32 u32_splat_last(vu32 values) {
    return (vu32)_mm256_permutevar8x32_epi32((__m256i)values, _mm256_set1_epi32(S32_LANES - 1));
}

// A byte shuffle looks up among 16 entries, and gives 0 for a negative index. The look-up subtracts
// 16 from the index for each row of the table and XORs the results, so it picks from every row up
// to the right one. Storing each row XORed with the one before makes the extra picks cancel.
enum { TABLE_ROWS = 8 };

typedef struct {
    vu8 halves[2][TABLE_ROWS];
} ByteTable;

static inline ByteTable byte_table_load(const uint8_t *bytes) {
    ByteTable table;
    for (int half = 0; half < 2; half++) {
        vu8 before = {0};
        for (int row = 0; row < TABLE_ROWS; row++, bytes += SEGMENT_BYTES) {
            const vu8 entries = segments_load(bytes, 0);
            table.halves[half][row] = entries ^ before;
            before = entries;
        }
    }
    return table;
}

static inline vu8 u8_look_up(const ByteTable *table, vu8 indices) {
    __m256i found[2] = {{0}};
    vu8 places = indices & 0x7F;
    for (int row = 0; row < TABLE_ROWS; row++, places -= SEGMENT_BYTES)
        for (int half = 0; half < 2; half++)
            found[half] ^= _mm256_shuffle_epi8((__m256i)table->halves[half][row], (__m256i)places);
    return (vu8)_mm256_blendv_epi8(found[0], found[1], (__m256i)indices);
}

#endif
