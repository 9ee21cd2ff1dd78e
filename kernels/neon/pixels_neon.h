// The NEON part of kernels/simd/pixels.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_PIXELS_NEON_H
#define ASSAY_KERNELS_NEON_PIXELS_NEON_H

static inline vs16 s16_add_magnitudes(vs16 a, vs16 b) {
    return vqaddq_s16(vqabsq_s16(a), vqabsq_s16(b));
}

static inline vs32 s32_hypot(vs16 a, vs16 b, int half) {
    const int16x4_t low_a = vget_low_s16(a);
    const int16x4_t low_b = vget_low_s16(b);
    const vs32 sum = half ? vmlal_high_s16(vmull_high_s16(a, a), b, b)
                          : vmlal_s16(vmull_s16(low_a, low_a), low_b, low_b);
    return vcvtnq_s32_f32(vsqrtq_f32(vcvtq_f32_u32((vu32)sum)));
}

static inline vu32 u32_fold_bytes(vu8 values) {
    return vpaddlq_u16(vpaddlq_u8(values));
}

static inline vu32 u32_fold_squares(vu8 values) {
    const uint8x8_t low = vget_low_u8(values);
    return vpadalq_u16(vpaddlq_u16(vmull_u8(low, low)), vmull_high_u8(values, values));
}

static inline vs16 s16_running_sum(vs16 values) {
    const vs16 zero = {0};
    values += vextq_s16(zero, values, 7);
    values += vextq_s16(zero, values, 6);
    return values + vextq_s16(zero, values, 4);
}

static inline vu32 u32_widen(vs16 values, int part) {
    return part ? vmovl_high_u16((vu16)values) : vmovl_u16(vget_low_u16((vu16)values));
}

static inline vf64 f64_widen(vf32 values, int part) {
    return part ? vcvt_high_f64_f32(values) : vcvt_f64_f32(vget_low_f32(values));
}

static inline vu32 u32_splat_last(vu32 values) {
    return vdupq_laneq_u32(values, 3);
}

typedef struct {
    uint8x16x4_t quarters[4];
} ByteTable;

static inline ByteTable byte_table_load(const uint8_t *bytes) {
    return (ByteTable){{vld1q_u8_x4(bytes), vld1q_u8_x4(bytes + 64), vld1q_u8_x4(bytes + 128),
                        vld1q_u8_x4(bytes + 192)}};
}

static inline vu8 u8_look_up(const ByteTable *table, vu8 indices) {
    vu8 found = vqtbl4q_u8(table->quarters[0], indices);
    found = vqtbx4q_u8(found, table->quarters[1], indices ^ 64);
    found = vqtbx4q_u8(found, table->quarters[2], indices ^ 128);
    return vqtbx4q_u8(found, table->quarters[3], indices ^ 192);
}

#endif
