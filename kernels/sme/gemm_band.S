// void sme_gemm_band(const Band *band), for gemm.c. It serves every vector length.
#include "kernels/sme/gemm_band.inc"

#define RDSVL_X0 .inst 0x04BF5820
// Elements are F32, and w12 selects a tile's row or column.
#define SET_ROW(tile, from) .inst 0xC0800000 | (from) << 5 | (tile) << 2
#define GET_ROW(to, tile) .inst 0xC0820000 | (tile) << 7 | (to)
#define GET_COLUMN(to, tile) .inst 0xC0828000 | (tile) << 7 | (to)

    function sme_f32_lanes
    RDSVL_X0
    lsr x0, x0, 2
    ret

// Fills a tile with the next rows of a, as far as any are left.
    .macro load_rows tile
    mov w12, 0
1:  cbz left, 2f
    ld1w z0.s, p1/z, [from, place, lsl 2]
    SET_ROW(\tile, 0)
    add from, from, a_stride
    sub left, left, 1
    add w12, w12, 1
    cmp x12, lanes
    b.lo 1b
2:
    .endm

// Scales the rows of two tiles that lie side by side, adds those of c, and stores them.
    .macro store_rows tile
    mov w12, 0
1:  cbz left, 3f
    GET_ROW(0, \tile)
    GET_ROW(1, \tile + 1)
    fmul z0.s, z0.s, z30.s
    fmul z1.s, z1.s, z30.s
    cbz c, 2f
    ld1w z2.s, p1/z, [from]
    ld1w z3.s, p2/z, [from, 1, mul vl]
    fmla z0.s, p0/m, z2.s, z31.s
    fmla z1.s, p0/m, z3.s, z31.s
    add from, from, c_stride
2:  st1w z0.s, p1, [to]
    st1w z1.s, p2, [to, 1, mul vl]
    add to, to, dst_stride
    sub left, left, 1
    add w12, w12, 1
    cmp x12, lanes
    b.lo 1b
3:
    .endm

    function sme_gemm_band
    enter_streaming_mode

    // The band of a goes into tiles by rows, and comes out by columns. Rows past its end keep the
    // zeros that ZA starts with.
    mov place, 0
    mov to, panel
.Ltranspose:
    whilelt p1.s, place, k
    mov from, a
    mov left, rows
    load_rows 0
    load_rows 1
    mov w12, 0
1:  GET_COLUMN(0, 0)
    GET_COLUMN(1, 1)
    st1w z0.s, p0, [to]
    st1w z1.s, p0, [to, 1, mul vl]
    addvl to, to, 2
    add place, place, 1
    add w12, w12, 1
    cmp place, k
    b.hs 2f
    cmp x12, lanes
    b.lo 1b
    b .Ltranspose
2:
    ldp b_data, b_stride, [x0, 16]
    mov place, 0
.Lsquare:
    add left, place, lanes
    whilelt p1.s, place, n
    whilelt p2.s, left, n
    ZERO_ZA
    mov to, panel
    add from, b_data, place, lsl 2
    mov left, k
1:  ld1w z0.s, p0/z, [to]
    ld1w z1.s, p0/z, [to, 1, mul vl]
    ld1w z2.s, p1/z, [from]
    ld1w z3.s, p2/z, [from, 1, mul vl]
    FMOPA(0, 0, 2)
    FMOPA(1, 0, 3)
    FMOPA(2, 1, 2)
    FMOPA(3, 1, 3)
    addvl to, to, 2
    add from, from, b_stride
    subs left, left, 1
    b.ne 1b

    add from, c, place, lsl 2
    add to, dst, place, lsl 2
    mov left, rows
    store_rows 0
    store_rows 2
    add place, place, lanes, lsl 1
    cmp place, n
    b.lo .Lsquare

    leave_streaming_mode
    ret

    .section .note.GNU-stack, "", %progbits
