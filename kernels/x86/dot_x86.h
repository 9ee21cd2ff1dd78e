// The x86 part of kernels/simd/dot.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_DOT_X86_H
#define ASSAY_KERNELS_X86_DOT_X86_H

#if defined(VECTOR_IS_AVX512)
#define DOT_FEATURE "avx512vnni"
#define DOT_INSTRUCTION "vpdpbusd"
#elif defined(VECTOR_IS_AVX2)
#define DOT_FEATURE "avxvnni"
#define DOT_INSTRUCTION "%{vex%} vpdpbusd"
#endif

enum { DOT_FLIP = 0 };

// This is assembly because the intrinsic would let the compiler use VNNI in code that older CPUs
// run.
static inline vu32 u32_add_quads(vu32 sum, vu8 a, vu8 b) {
    __asm__(DOT_INSTRUCTION " %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}

static inline vs16 s16_pair_up(vs16 a, vs16 b, int half) {
    return (vs16)segments_zip(2, (vu8)a, (vu8)b, half);
}

static inline vu32 u32_add_pairs(vu32 sum, vs16 a, vs16 b, vs16 weights, int half) {
    return sum + (vu32)s32_dot_pairs(s16_pair_up(a, b, half), weights);
}

#endif
