// The 8-bit micro-kernels for NEON. Only kernels/simd/gemm/lowp_tile.c includes them.
#ifndef ASSAY_KERNELS_NEON_LOWP_MICRO_H
#define ASSAY_KERNELS_NEON_LOWP_MICRO_H

#include "kernels/simd/gemm/lowp_packing.h"

enum { PASS_VECTORS = LOWP_VECTORS };

// The element sizes of the two zips that pack b when a is widened. They fill each vector with four
// columns of row 0, then of row 1, and so on.
enum { WIDENED_FIRST_ZIP = 4, WIDENED_SECOND_ZIP = 4 };

// Like u32_add_quads(), but broadcasts one quad of a to all lanes.
SPECIALISED vu32 add_quad_by_lane(vu32 sum, vu8 a, int lane, vu8 b) {
    if (lane == 0)
        ENCODED(SDOT_BY_LANE(0), sum, b, a);
    if (lane == 1)
        ENCODED(SDOT_BY_LANE(1), sum, b, a);
    if (lane == 2)
        ENCODED(SDOT_BY_LANE(2), sum, b, a);
    if (lane == 3)
        ENCODED(SDOT_BY_LANE(3), sum, b, a);
    return sum;
}

SPECIALISED void add_lane(vu32 *sums, int rows, int vectors, const vu8 *a, int lane,
                          const uint8_t *b) {
    const uint8x16x4_t quad = vld1q_u8_x4(b);
#pragma GCC unroll 32
    for (int i = 0; i < rows * vectors; i++)
        sums[i] = add_quad_by_lane(sums[i], a[i / vectors], lane, quad.val[i % vectors]);
}

// One load from a row of a serves four quads.
SPECIALISED void add_dots(vu32 *sums, int rows, int vectors, const uint8_t *const *a,
                          const uint8_t *b, ptrdiff_t quads, const uint8_t *ahead) {
    vu8 lanes[LOWP_ROWS];
    ptrdiff_t k = 0;
    for (; k + U8_LANES <= quads * QUAD; k += U8_LANES) {
        __builtin_prefetch(ahead + k * rows);
        for (int i = 0; i < rows; i++)
            lanes[i] = u8_load(a[i] + k);
#pragma GCC unroll 4
        for (int lane = 0; lane < S32_LANES; lane++, b += STRIP_QUAD_BYTES)
            add_lane(sums, rows, vectors, lanes, lane, b);
    }
    for (; k < quads * QUAD; k += QUAD, b += STRIP_QUAD_BYTES) {
        for (int i = 0; i < rows; i++)
            lanes[i] = (vu8)vdupq_n_s32(*(const UnalignedLane *)(a[i] + k));
        add_lane(sums, rows, vectors, lanes, 0, b);
    }
}

SPECIALISED void add_widened(vu32 *sums, int rows, int vectors, const uint8_t *const *a,
                             const uint8_t *b, ptrdiff_t quads) {
    for (ptrdiff_t k = 0; k < quads * QUAD; k += QUAD, b += STRIP_QUAD_BYTES) {
        int16x4_t lanes[LOWP_ROWS];
        for (int i = 0; i < rows; i++)
            lanes[i] = vld1_s16((const int16_t *)a[i] + k);
#pragma GCC unroll 4
        for (int j = 0; j < vectors; j++) {
            const int8x16_t bytes = (int8x16_t)u8_load(b + j * VECTOR_BYTES);
            const int16x8_t first = vmovl_s8(vget_low_s8(bytes));
            const int16x8_t second = vmovl_high_s8(bytes);
#pragma GCC unroll 8
            for (int i = 0; i < rows; i++) {
                int32x4_t sum = (int32x4_t)sums[i * vectors + j];
                sum = vmlal_lane_s16(sum, vget_low_s16(first), lanes[i], 0);
                sum = vmlal_high_lane_s16(sum, first, lanes[i], 1);
                sum = vmlal_lane_s16(sum, vget_low_s16(second), lanes[i], 2);
                sums[i * vectors + j] = (vu32)vmlal_high_lane_s16(sum, second, lanes[i], 3);
            }
        }
    }
}

#endif
