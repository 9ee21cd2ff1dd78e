// The NEON part of the integer vector layer. Include kernels/simd/integer.h instead.
#ifndef ASSAY_KERNELS_NEON_INTEGER_NEON_H
#define ASSAY_KERNELS_NEON_INTEGER_NEON_H

static inline vu8 u8_min(vu8 a, vu8 b) {
    return vminq_u8(a, b);
}

static inline vu8 u8_max(vu8 a, vu8 b) {
    return vmaxq_u8(a, b);
}

static inline vu8 u8_left_neighbours(vu8 before, vu8 values) {
    return vextq_u8(before, values, 15);
}

static inline vu8 u8_right_neighbours(vu8 values, vu8 after) {
    return vextq_u8(values, after, 1);
}

static inline vs16 s16_min(vs16 a, vs16 b) {
    return vminq_s16(a, b);
}

static inline vs16 s16_max(vs16 a, vs16 b) {
    return vmaxq_s16(a, b);
}

static inline vs16 s16_add_saturated(vs16 a, vs16 b) {
    return vqaddq_s16(a, b);
}

static inline vs16 s16_from_u8(vu8 values, int half) {
    return (vs16)(half ? vmovl_high_u8(values) : vmovl_u8(vget_low_u8(values)));
}

// Most filter masks have equal or opposite weights, and NEON widens for free as it adds or
// subtracts.
static inline vs16 s16_weighted_sum(vu8 a, int8_t a_weight, vu8 b, int8_t b_weight, int half) {
    const vs16 x = s16_from_u8(a, half);
    const vs16 y = s16_from_u8(b, half);
    if (__builtin_constant_p(a_weight) && a_weight == b_weight)
        return (x + y) * b_weight;
    if (__builtin_constant_p(a_weight) && a_weight == -b_weight)
        return (y - x) * b_weight;
    return x * a_weight + y * b_weight;
}

static inline vs32 s32_weighted_sum(vs16 a, int16_t a_weight, vs16 b, int16_t b_weight, int half) {
    if (half)
        return vmlal_high_n_s16(vmull_high_n_s16(a, a_weight), b, b_weight);
    return vmlal_n_s16(vmull_n_s16(vget_low_s16(a), a_weight), vget_low_s16(b), b_weight);
}

static inline vs32 s32_add_weighted(vs32 sum, vs16 a, vs16 b, const int16_t weights[2], int half) {
    int32_t both;
    memcpy(&both, weights, sizeof both);
    const int16x4_t pair = vreinterpret_s16_s32(vdup_n_s32(both));
    if (half)
        return vmlal_high_lane_s16(vmlal_high_lane_s16(sum, a, pair, 0), b, pair, 1);
    return vmlal_lane_s16(vmlal_lane_s16(sum, vget_low_s16(a), pair, 0), vget_low_s16(b), pair, 1);
}

static inline vs32 s32_mul_fraction(vs32 values, int32_t fraction) {
    return vqdmulhq_n_s32(values, fraction);
}

static inline vs32 s32_floor(vf32 values) {
    return vcvtmq_s32_f32(values);
}

static inline vu8 u8_from_s16(vs16 low, vs16 high) {
    return vqmovun_high_s16(vqmovun_s16(low), high);
}

static inline vs16 s16_from_s32(vs32 low, vs32 high) {
    return vqmovn_high_s32(vqmovn_s32(low), high);
}

static inline vu8 segments_interleave(vu8 a, vu8 b, int half) {
    return half ? b : a;
}

static inline vu8 segments_load(const uint8_t *bytes, ptrdiff_t pitch) {
    (void)pitch;
    return vld1q_u8(bytes);
}

static inline vu8 segments_zip(int size, vu8 a, vu8 b, int half) {
    if (size == 1)
        return half ? vzip2q_u8(a, b) : vzip1q_u8(a, b);
    if (size == 2)
        return (vu8)(half ? vzip2q_s16((vs16)a, (vs16)b) : vzip1q_s16((vs16)a, (vs16)b));
    return (vu8)(half ? vzip2q_s32((vs32)a, (vs32)b) : vzip1q_s32((vs32)a, (vs32)b));
}

#endif
