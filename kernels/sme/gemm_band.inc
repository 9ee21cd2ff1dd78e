// What gemm_band.S and gemm_band_sme2.S share: the registers, and the way in and out.
    .arch armv8.2-a+sve

// SME's own instructions are given as numbers, so that any assembler with SVE can build these.
#define SMSTART .inst 0xD503477F
#define SMSTOP .inst 0xD503467F
#define ZERO_ZA .inst 0xC00800FF
// An F32 tile += the column z[left] times the row z[right], under p0.
#define FMOPA(tile, left, right) .inst 0x80800000 | (right) << 16 | (left) << 5 | (tile)

// Names a register, and gives its number the name NAME_number.
    .macro register name, number
\name .req x\number
    .set \name\()_number, \number
    .endm

    register a, 1
    register a_stride, 2
    register b_data, 1
    register b_stride, 2
    register c, 3
    register c_stride, 4
    register dst, 5
    register dst_stride, 6
    register panel, 7
    register rows, 8
    register n, 9
    register k, 10
    register lanes, 11
    register place, 13 // the depth or the column that is being worked on
    register left, 14
    register from, 15
    register to, 16

    .macro function name
    .text
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .endm

// Reads the Band at x0, but for b, whose registers are those of a. It leaves p0 all true, alpha in
// z30 and beta in z31.
    .macro enter_streaming_mode
    // A change of mode zeroes the vector registers.
    stp d8, d9, [sp, -64]!
    stp d10, d11, [sp, 16]
    stp d12, d13, [sp, 32]
    stp d14, d15, [sp, 48]
    ldp a, a_stride, [x0]
    ldp c, c_stride, [x0, 32]
    ldp dst, dst_stride, [x0, 48]
    ldp panel, rows, [x0, 64]
    ldp n, k, [x0, 80]
    SMSTART
    ptrue p0.s
    cntw lanes
    ld1rw z30.s, p0/z, [x0, 96]
    ld1rw z31.s, p0/z, [x0, 100]
    .endm

    .macro leave_streaming_mode
    SMSTOP
    ldp d14, d15, [sp, 48]
    ldp d12, d13, [sp, 32]
    ldp d10, d11, [sp, 16]
    ldp d8, d9, [sp], 64
    .endm
