// The x86 part of kernels/simd/dot.h. Include that instead.
#ifndef ASSAY_KERNELS_X86_DOT_X86_H
#define ASSAY_KERNELS_X86_DOT_X86_H

#if defined(VECTOR_IS_AVX512)
#define DOT_FEATURE "avx512vnni"
#define DOT_INSTRUCTION "vpdpbusd %2, %1, %0"
#elif defined(VECTOR_IS_AVX2)
#define DOT_FEATURE "avxvnni"
// Assemblers before binutils 2.36 lack {vex} vpdpbusd, so it is given as bytes. VEX inverts the
// registers' high bits, and all of the first source's.
#define FIND_NUMBER(operand, name) ".ifc " operand ",%%ymm\\n\n.set " name ", \\n\n.endif\n"
// clang-format off
#define DOT_INSTRUCTION \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n" \
    FIND_NUMBER("%0", ".Lsum") FIND_NUMBER("%1", ".La") FIND_NUMBER("%2", ".Lb") \
    ".endr\n" \
    ".byte 0xC4, 0xE2 - (.Lsum & 8) * 16 - (.Lb & 8) * 4, 0x7D - .La * 8, 0x50\n" \
    ".byte 0xC0 + (.Lsum & 7) * 8 + (.Lb & 7)"
// clang-format on
#endif

enum { DOT_FLIP = 0 };

// This is assembly because the intrinsic would let the compiler use VNNI in code that older CPUs
// run.
static inline vu32 u32_add_quads(vu32 sum, vu8 a, vu8 b) {
    __asm__ __inline__(DOT_INSTRUCTION : "+v"(sum) : "v"(a), "v"(b));
    return sum;
}

static inline vs16 s16_pair_up(vs16 a, vs16 b, int half) {
    return (vs16)segments_zip(2, (vu8)a, (vu8)b, half);
}

static inline vu32 u32_add_pairs(vu32 sum, vs16 a, vs16 b, vs16 weights, int half) {
    return sum + (vu32)s32_dot_pairs(s16_pair_up(a, b, half), weights);
}

#endif
