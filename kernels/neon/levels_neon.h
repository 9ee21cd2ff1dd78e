// The NEON part of kernels/simd/levels.h. Include that instead.
#ifndef ASSAY_KERNELS_NEON_LEVELS_NEON_H
#define ASSAY_KERNELS_NEON_LEVELS_NEON_H

static inline vs32 s32_round(vf32 values) {
    return vcvtnq_s32_f32(values);
}

SPECIALISED vs32 s32_load_bytes(const uint8_t *from, int count) {
    const uint32_t word =
        count >= S32_LANES ? (uint32_t) * (const UnalignedLane *)from : word_load_part(from, count);
    return (vs32)vmovl_u16(vget_low_u16(vmovl_u8(vreinterpret_u8_u32(vdup_n_u32(word)))));
}

SPECIALISED void s32_store_bytes(uint8_t *to, int count, vs32 values) {
    const vu8 low_bytes = {0, 4, 8, 12};
    const int32_t word = ((vs32)vqtbl1q_u8((vu8)values, low_bytes))[0];
    if (count >= S32_LANES)
        *(UnalignedLane *)to = word;
    else
        word_store_part(to, count, (uint32_t)word);
}

static inline vf32 f32_even_lanes(vf32 first, vf32 second) {
    return vuzp1q_f32(first, second);
}

#endif
