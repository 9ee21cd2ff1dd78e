// Quantised values on the vector layer.
//
// Besides what is here, the header of each instruction set has:
//
//   s32_scale(sums, multiplier, shift)   the two roundings of reference/quantised.h
#ifndef ASSAY_KERNELS_SIMD_REQUANTISE_H
#define ASSAY_KERNELS_SIMD_REQUANTISE_H

#include "kernels/levels.h"
#include "kernels/simd/pixels.h"
#include "reference/quantised.h"

#if defined(__AVX2__)
#include "kernels/x86/requantise_x86.h"
#else
#include "kernels/neon/requantise_neon.h"
#endif

// The stored bytes for four vectors of sums, in order.
static inline vu8 bytes_requantise(const Requantiser *requantiser, uint8_t flip,
                                   const vs32 sums[4]) {
    // Saturating to 16 bits and then to this leaves room for the offset, and changes no result.
    const vs16 room = s16_splat(1024);
    vs16 pairs[2];
    for (ptrdiff_t i = 0; i < 2; i++) {
        const vs16 scaled =
            s16_from_s32(s32_scale(sums[2 * i], requantiser->multiplier, requantiser->shift),
                         s32_scale(sums[2 * i + 1], requantiser->multiplier, requantiser->shift));
        pairs[i] = s16_max(s16_min(scaled, room), -room) + (int16_t)(requantiser->offset + flip);
    }
    const vu8 bytes = restore_order(4, u8_from_s16(pairs[0], pairs[1]));
    const vu8 low = u8_splat((uint8_t)(requantiser->low + flip));
    const vu8 high = u8_splat((uint8_t)(requantiser->high + flip));
    return u8_min(u8_max(bytes, low), high) ^ flip;
}

#endif
