// The NEON part of kernels/simd/pick.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_PICK_NEON_H
#define ASSAY_KERNELS_NEON_PICK_NEON_H

enum { PICK_LANES = 4, PICK_WINDOW = 16, PICK_UNIT = 1 };

static inline vs32 pick_near(const uint8_t *line, const int32_t *starts, vs32 indices) {
    return (vs32)vqtbl1q_u8(vld1q_u8(line + *starts), (uint8x16_t)indices);
}

static inline vs32 pick_far(const uint8_t *line, const int32_t *starts, vs32 indices) {
    return (vs32)vqtbl2q_u8(vld1q_u8_x2(line + *starts), (uint8x16_t)indices);
}

static inline vs32 pick_scattered(const uint8_t *line, const int32_t *places) {
    return pick_segment(line, places);
}

static inline vu8 restore_order(int sources, vu8 narrowed) {
    (void)sources; // a vector is one segment
    return narrowed;
}

static inline vs16 s16_load_bytes(const uint8_t *bytes) {
    return (vs16)vmovl_u8(vld1_u8(bytes));
}

static inline vs16 s16_mul_fraction(vs16 a, vs16 b) {
    return (vs16)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

static inline vs32 s32_dot_pairs(vs16 a, vs16 b) {
    const int32x4_t low = vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b));
    return (vs32)vpaddq_s32(low, vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

#endif
