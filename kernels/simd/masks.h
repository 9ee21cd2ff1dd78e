// Operations on masks. A mask is the result of a vector comparison: each lane is all ones or all
// zeros.
//
// Besides what is here, the header of each instruction set has:
//
//   mask_any(mask)          whether any lane is set
//   mask_bits(size, mask)   a bit for each lane of `size` bytes, the first lane's lowest
//   mask_from_bits(bits)    the other way, for lanes of one byte; further bits are ignored
//   u16_mul_high(a, b)      a * b / 2^16, rounded down
//   u8_equal_bits(a, b)     mask_bits() of a == b, which is one step in AVX-512
#ifndef ASSAY_KERNELS_SIMD_MASKS_H
#define ASSAY_KERNELS_SIMD_MASKS_H

#include "kernels/simd/integer.h"

#if defined(VECTOR_IS_AVX512)
#include "kernels/x86/masks_avx512.h"
#elif defined(VECTOR_IS_AVX2)
#include "kernels/x86/masks_avx2.h"
#elif defined(VECTOR_IS_NEON)
#include "kernels/neon/masks_neon.h"
#else
#error "this instruction set has no part of masks.h"
#endif

// A word with its lowest `count` bits set. The count may be negative or above 64.
static inline uint64_t low_bits(ptrdiff_t count) {
    if (count <= 0)
        return 0;
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

// Clears the lowest bit that is set, and returns its place.
static inline int take_lowest_bit(uint64_t *bits) {
    const int place = __builtin_ctzll(*bits);
    *bits &= *bits - 1;
    return place;
}

#endif
