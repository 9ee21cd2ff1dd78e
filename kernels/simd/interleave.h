// Loads and stores pixels with interleaved channels, as one vector for each channel.
//
// The header of each instruction set has:
//
//   u8_load_interleaved(count, from, samples)   `count` vectors, which is 2, 3 or 4
//   u8_store_interleaved(count, to, samples)
//   u8_add_saturated, u8_subtract_saturated
//   s16_add_pairs(values)                       the sum of each two neighbouring bytes
//   s16_store_bytes(to, values)                 S16_LANES values from 0 to 255, narrowed in order
//   s16_scaled_difference(a, b, half)           (a - b) << DIFFERENCE_BITS, of two vu8
//   s8_from_scaled(low, high)                   the way back: rounds, and saturates to signed bytes
#ifndef ASSAY_KERNELS_SIMD_INTERLEAVE_H
#define ASSAY_KERNELS_SIMD_INTERLEAVE_H

#include "kernels/simd/pick.h"

enum { DIFFERENCE_BITS = 6 };

#if defined(VECTOR_IS_AVX2) || defined(VECTOR_IS_AVX512)
#include "kernels/x86/interleave_x86.h"
#elif defined(VECTOR_IS_NEON)
#include "kernels/neon/interleave_neon.h"
#else
#error "this instruction set has no part of interleave.h"
#endif

#endif
