// The integer part of the vector layer.
//
// C's operators work on these types, and wrap on overflow. A cast reinterprets the bits.
//
// Wide vectors shuffle fastest within 128-bit segments. So widening works on each segment
// separately: half 0 takes the first half of every segment, and half 1 the second. Narrowing
// restores the original order, and so do s16_store_halves() and s32_store_halves().
//
// Besides what is here, the header of each instruction set has:
//
//   u8_min, u8_max, s16_min, s16_max, s16_add_saturated
//   u8_left_neighbours(before, values)   each lane's neighbour, given the vector before
//   u8_right_neighbours(values, after)   or the one after
//   s16_from_u8(values, half)
//   s16_weighted_sum(a, a_weight, b, b_weight, half)  of two vu8; the sum must fit
//   s32_weighted_sum(a, a_weight, b, b_weight, half)  the same for two vs16
//   s32_add_weighted(sum, a, b, weights, half)        adds that to `sum`, with weights in memory
//   s32_mul_fraction(values, fraction)                values * fraction / 2^31, rounded down
//   s32_floor(values)                of a vf32; out of range, INT32_MIN or INT32_MAX
//   u8_from_s16(low, high), s16_from_s32(low, high)   these saturate
//   segments_load(bytes, pitch)      each segment from `pitch` bytes after the one before
//   segments_zip(size, a, b, half)   a half with elements of `size` bytes from a and b in turn
//   segments_interleave(a, b, half)  one of the two vectors with segments from a and b in turn
#ifndef ASSAY_KERNELS_SIMD_INTEGER_H
#define ASSAY_KERNELS_SIMD_INTEGER_H

#include "kernels/simd/vector.h"

typedef uint8_t vu8 __attribute__((vector_size(VECTOR_BYTES)));
typedef int16_t vs16 __attribute__((vector_size(VECTOR_BYTES)));
typedef uint16_t vu16 __attribute__((vector_size(VECTOR_BYTES)));
typedef int32_t vs32 __attribute__((vector_size(VECTOR_BYTES)));

enum {
    U8_LANES = VECTOR_BYTES,
    S16_LANES = VECTOR_BYTES / 2,
    S32_LANES = VECTOR_BYTES / 4,
    SEGMENT_BYTES = 16,
    QUARTERS = U8_LANES / S32_LANES, // the 32-bit vectors that one vector of bytes widens to
};

#if defined(VECTOR_IS_AVX512)
#include "kernels/x86/integer_avx512.h"
#elif defined(VECTOR_IS_AVX2)
#include "kernels/x86/integer_avx2.h"
#elif defined(VECTOR_IS_NEON)
#include "kernels/neon/integer_neon.h"
#else
#error "this instruction set has no part of integer.h"
#endif

static inline vu8 u8_splat(uint8_t value) {
    return (vu8){0} + value;
}

static inline vs16 s16_splat(int16_t value) {
    return (vs16){0} + value;
}

// Unlike memcpy(), this type lets GCC merge neighbouring accesses into Arm's paired loads and
// stores.
typedef vu8 UnalignedBytes __attribute__((aligned(1), may_alias));

static inline vu8 u8_load(const uint8_t *from) {
    return *(const UnalignedBytes *)from;
}

static inline void u8_store(uint8_t *to, vu8 values) {
    *(UnalignedBytes *)to = values;
}

static inline vs16 s16_load(const int16_t *from) {
    return (vs16)u8_load((const uint8_t *)from);
}

static inline void s16_store(int16_t *to, vs16 values) {
    u8_store((uint8_t *)to, (vu8)values);
}

static inline vs32 s32_load(const int32_t *from) {
    return (vs32)u8_load((const uint8_t *)from);
}

static inline void s32_store(int32_t *to, vs32 values) {
    u8_store((uint8_t *)to, (vu8)values);
}

static inline vf32 f32_from_s32(vs32 values) {
    return __builtin_convertvector(values, vf32);
}

static inline vs32 s32_truncate(vf32 values) {
    return __builtin_convertvector(values, vs32);
}

static inline vf32 f32_abs(vf32 values) {
    return (vf32)((vs32)values & INT32_MAX);
}

// Like segments_zip(), but takes the first or the second half of the whole vectors.
SPECIALISED vu8 u8_zip(int size, vu8 a, vu8 b, int half) {
    return segments_interleave(segments_zip(size, a, b, 0), segments_zip(size, a, b, 1), half);
}

static inline void s16_store_halves(int16_t *to, vs16 low, vs16 high) {
    s16_store(to, (vs16)segments_interleave((vu8)low, (vu8)high, 0));
    s16_store(to + S16_LANES, (vs16)segments_interleave((vu8)low, (vu8)high, 1));
}

static inline void s32_store_halves(int32_t *to, vs32 low, vs32 high) {
    s32_store(to, (vs32)segments_interleave((vu8)low, (vu8)high, 0));
    s32_store(to + S32_LANES, (vs32)segments_interleave((vu8)low, (vu8)high, 1));
}

#endif
