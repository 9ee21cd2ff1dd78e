// Operators that make each U8 pixel from the one in the same place.
#ifndef ASSAY_KERNELS_SIMD_BYTE_MAP_H
#define ASSAY_KERNELS_SIMD_BYTE_MAP_H

#include "kernels/simd/pixels.h"

typedef vu8 ByteFunction(const void *args, vu8 pixels);

// dst[i] = function(args, src[i]), where the arrays may be the same one. `args` should point to a
// local variable, which the stores cannot alias.
SPECIALISED void map_bytes(uint8_t *dst, const uint8_t *src, int count, ByteFunction *function,
                           const void *args) {
    ptrdiff_t x = 0;
#pragma GCC unroll 4
    for (const ptrdiff_t whole = count - count % U8_LANES; x < whole; x += U8_LANES)
        u8_store(dst + x, function(args, u8_load(src + x)));
    const int left = count % U8_LANES;
    if (left > 0)
        bytes_store(dst + x, left, function(args, bytes_load(src + x, left)));
}

#endif
