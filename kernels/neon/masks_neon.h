// The NEON part of kernels/simd/masks.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_MASKS_NEON_H
#define ASSAY_KERNELS_NEON_MASKS_NEON_H

static inline bool mask_any(vu8 mask) {
    return vgetq_lane_u64((uint64x2_t)vpmaxq_u8(mask, mask), 0) != 0;
}

static inline vu8 bit_of_each_byte(void) {
    return (vu8)vdupq_n_u64(0x8040201008040201U);
}

static inline uint64_t mask_bits(int size, vu8 mask) {
    if (size == 1) {
        const vu8 bits = mask & bit_of_each_byte();
        return vaddvq_u16((vu16)vzip1q_u8(bits, vextq_u8(bits, bits, 8)));
    }
    if (size == 2)
        return vaddvq_u16((vu16)mask & (vu16){1, 2, 4, 8, 16, 32, 64, 128});
    return (uint32_t)vaddvq_s32((vs32)mask & (vs32){1, 2, 4, 8});
}

static inline uint64_t u8_equal_bits(vu8 a, vu8 b) {
    return mask_bits(1, (vu8)(a == b));
}

static inline vu8 mask_from_bits(uint64_t bits) {
    return vtstq_u8(vcombine_u8(vdup_n_u8((uint8_t)bits), vdup_n_u8((uint8_t)(bits >> 8))),
                    bit_of_each_byte());
}

static inline vu16 u16_mul_high(vu16 a, uint16_t b) {
    return vuzp2q_u16((vu16)vmull_n_u16(vget_low_u16(a), b), (vu16)vmull_high_n_u16(a, b));
}

#endif
