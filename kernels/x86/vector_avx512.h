// The AVX512 part of the vector layer. Include kernels/simd/vector.h instead.
#ifndef ASSAY_KERNELS_X86_VECTOR_AVX512_H
#define ASSAY_KERNELS_X86_VECTOR_AVX512_H

#include <immintrin.h>

#define BACKEND "AVX512"
#define VECTOR_BYTES 64
#define PER_ISA(name) name##_avx512

typedef __m512 vf32;

static inline __mmask16 first_lanes(int count) {
    return (__mmask16)((1U << count) - 1);
}

static inline vf32 f32_load(const float *floats) {
    return _mm512_loadu_ps(floats);
}

static inline void f32_store(float *floats, vf32 values) {
    _mm512_storeu_ps(floats, values);
}

static inline vf32 f32_load_part(const float *floats, int count) {
    return _mm512_maskz_loadu_ps(first_lanes(count), floats);
}

static inline void f32_store_part(float *floats, int count, vf32 values) {
    _mm512_mask_storeu_ps(floats, first_lanes(count), values);
}

static inline vf32 f16_load(const uint16_t *halves) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)halves));
}

static inline void f16_store(uint16_t *halves, vf32 values) {
    _mm256_storeu_si256((void *)halves, _mm512_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
}

static inline vf32 f16_load_part(const uint16_t *halves, int count) {
    return _mm512_cvtph_ps(_mm256_maskz_loadu_epi16(first_lanes(count), halves));
}

static inline void f16_store_part(uint16_t *halves, int count, vf32 values) {
    _mm256_mask_storeu_epi16(halves, first_lanes(count),
                             _mm512_cvtps_ph(values, _MM_FROUND_TO_NEAREST_INT));
}

static inline vf32 f32_splat(float x) {
    return _mm512_set1_ps(x);
}

// a * b + c, rounded once.
static inline vf32 f32_fma(vf32 a, vf32 b, vf32 c) {
    return _mm512_fmadd_ps(a, b, c);
}

// Instruction sets differ in what f32_min and f32_max make of NaN.
static inline vf32 f32_min(vf32 a, vf32 b) {
    return _mm512_min_ps(a, b);
}

static inline vf32 f32_max(vf32 a, vf32 b) {
    return _mm512_max_ps(a, b);
}

static inline float f32_sum_lanes(vf32 x) {
    return _mm512_reduce_add_ps(x);
}

static inline float f32_max_lanes(vf32 x) {
    return _mm512_reduce_max_ps(x);
}

static inline vf32 f32_floor(vf32 x) {
    return _mm512_roundscale_ps(x, _MM_FROUND_FLOOR);
}

#endif
