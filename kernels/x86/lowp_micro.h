// The 8-bit micro-kernels for AVX2 and AVX512. Only kernels/simd/gemm/lowp_tile.c includes them.
#ifndef ASSAY_KERNELS_X86_LOWP_MICRO_H
#define ASSAY_KERNELS_X86_LOWP_MICRO_H

#include "kernels/simd/gemm/lowp_packing.h"

// AVX2 has registers for the sums of only half a strip, so it makes two passes.
enum { PASS_VECTORS = VECTOR_BYTES == 64 ? 4 : 2 };

// The element sizes of the two zips that pack b when a is widened. They fill each lane with the
// rows 0, 2, 1 and 3 of its column.
enum { WIDENED_FIRST_ZIP = 1, WIDENED_SECOND_ZIP = 2 };

static inline vs32 splat_lane(const uint8_t *from) {
    return (vs32){0} + *(const UnalignedLane *)from;
}

SPECIALISED void add_dots(vu32 *sums, int rows, int vectors, const uint8_t *const *a,
                          const uint8_t *b, ptrdiff_t quads, const uint8_t *ahead) {
    for (ptrdiff_t k = 0; k < quads * QUAD; k += QUAD, b += STRIP_QUAD_BYTES) {
        __builtin_prefetch(ahead + k * rows);
#pragma GCC unroll 32
        for (int i = 0; i < rows * vectors; i++)
            sums[i] = u32_add_quads(sums[i], (vu8)splat_lane(a[i / vectors] + k),
                                    u8_load(b + i % vectors * VECTOR_BYTES));
    }
}

// This multiplies 16-bit pairs, because vpmaddubsw on bytes would saturate.
SPECIALISED void add_widened(vu32 *sums, int rows, int vectors, const uint8_t *const *a,
                             const uint8_t *b, ptrdiff_t quads) {
    for (ptrdiff_t k = 0; k < 2 * quads * QUAD; b += STRIP_QUAD_BYTES) {
#pragma GCC unroll 2
        for (int half = 0; half < 2; half++, k += QUAD) {
#pragma GCC unroll 32
            for (int i = 0; i < rows * vectors; i++) {
                const vu16 bytes = (vu16)u8_load(b + i % vectors * VECTOR_BYTES);
                const vs16 pairs = (vs16)(half ? bytes : bytes << 8) >> 8;
                sums[i] += (vu32)s32_dot_pairs((vs16)splat_lane(a[i / vectors] + k), pairs);
                // Stops GCC from delaying the adds and spilling.
                __asm__ volatile("" : "+v"(sums[i]));
            }
            __asm__("" : "+r"(b)); // stops GCC from keeping the loaded bytes in registers
        }
    }
}

#endif
