// Operators that make each U8 pixel from the one in the same place.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_BYTE_MAP_H
#define ASSAY_KERNELS_SIMD_IMAGE_BYTE_MAP_H

#include "kernels/simd/pixels.h"

typedef vu8 ByteFunction(const void *args, vu8 pixels);

// dst[i] = function(args, src[i]), where the arrays may be the same one. `args` should point to a
// local variable, which the stores cannot alias.
SPECIALISED void map_bytes(uint8_t *dst, const uint8_t *src, int count, ByteFunction *function,
                           const void *args) {
    ptrdiff_t x = 0;
    for (; x + MAP_UNROLL * U8_LANES <= count; x += MAP_UNROLL * U8_LANES) {
        vu8 tile[MAP_UNROLL];
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < MAP_UNROLL; i++)
            tile[i] = function(args, u8_load(src + x + i * U8_LANES));
#pragma GCC unroll 4
        for (ptrdiff_t i = 0; i < MAP_UNROLL; i++)
            u8_store(dst + x + i * U8_LANES, tile[i]);
    }
    for (; x < count; x += U8_LANES) {
        const int left = count - (int)x;
        bytes_store(dst + x, left, function(args, bytes_load(src + x, left)));
    }
}

#endif
