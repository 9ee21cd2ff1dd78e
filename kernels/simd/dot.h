// Sums of products of bytes, in 32-bit lanes that wrap round.
//
// The header of each instruction set has:
//
//   DOT_FEATURE                      the CPU feature that the next needs
//   u32_add_quads(sum, a, b)         adds four products to each lane. The bytes of b are signed;
//                                    those of a are unsigned ones XORed with DOT_FLIP
//   s16_pair_up(a, b, half)          the weights for the next, from those of a and those of b
//   u32_add_pairs(sum, a, b, weights, half)   adds a product for each of two vs16
#ifndef ASSAY_KERNELS_SIMD_DOT_H
#define ASSAY_KERNELS_SIMD_DOT_H

#include "kernels/simd/requantise.h"

#if defined(__AVX2__)
#include "kernels/x86/dot_x86.h"
#else
#include "kernels/neon/dot_neon.h"
#endif

// By way of vu8, GCC would keep a second copy of sums through the loops that make them.
typedef vu32 UnalignedWords __attribute__((aligned(4), may_alias));

static inline vu32 u32_load(const uint32_t *from) {
    return *(const UnalignedWords *)from;
}

static inline void u32_store(uint32_t *to, vu32 values) {
    *(UnalignedWords *)to = values;
}

// A stored byte, XORed with `flip`, has a zero point that is higher by this.
static inline int flip_shift(AssayType type, uint8_t flip) {
    if (!flip)
        return 0;
    return type == ASSAY_QASYMM8_SIGNED ? 128 : -128;
}

// What to XOR a stored byte with to make it signed.
static inline uint8_t signed_flip(AssayType type) {
    return unsigned_flip(type) ^ 0x80;
}

#endif
