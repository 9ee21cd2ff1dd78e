// void sme2_gemm_band(const Band *band), for gemm.c. It goes as gemm_band.S does, but moves two or
// four vectors at a time. Its panel holds four columns of the band's upper half, then the same
// four of its lower half, and so on.
#include "kernels/sme/gemm_band.inc"

// Two predicates that count F32 elements, pn8 and pn9.
#define ALL 0
#define EDGE 1
#define SET_ALL .inst 0x25A07810 | ALL
// The elements of two vectors that lie from `first` to before `end`.
#define SET_EDGE(first, end) .inst 0x25A04410 | end##_number << 16 | first##_number << 5 | EDGE

// These take consecutive vectors, from z[first] on. `group` counts fours of vectors in memory.
#define ACCESS(predicate, base, first) (predicate) << 10 | base##_number << 5 | (first)
#define LOAD_TWO(first, base) .inst 0xA0404000 | ACCESS(EDGE, base, first)
#define STORE_TWO(first, base) .inst 0xA0604000 | ACCESS(EDGE, base, first)
#define LOAD_FOUR(first, base, group) .inst 0xA040C000 | (group) << 16 | ACCESS(ALL, base, first)
#define STORE_FOUR(first, base, group) .inst 0xA060C000 | (group) << 16 | ACCESS(ALL, base, first)

// Row r of F32 tile t is row 4 r + t of the one tile of bytes. So with 4 r in w12, one move of bytes
// serves that row of `tile` and of the next, which lie side by side. It is in z0 and z1.
#define SET_ROWS(tile) .inst 0xC0040000 | (tile) / 2
#define GET_ROWS(tile) .inst 0xC0060000 | ((tile) / 2) << 5
// The columns of an F32 tile, from w12 on.
#define GET_FOUR_COLUMNS(first, tile) .inst 0xC0868400 | (tile) << 5 | (first)

// Fills two tiles with the next rows of a, as far as any are left.
    .macro load_rows tile
    mov w12, 0
1:  cbz left, 2f
    LOAD_TWO(0, from)
    SET_ROWS(\tile)
    add from, from, a_stride
    sub left, left, 1
    add w12, w12, 4
    cmp x12, lanes, lsl 2
    b.lo 1b
2:
    .endm

// Adds the columns of a tile, and of the one below it, to the panel.
    .macro store_columns tile, done
    mov w12, 0
1:  GET_FOUR_COLUMNS(0, \tile)
    GET_FOUR_COLUMNS(4, \tile + 2)
    STORE_FOUR(0, to, 0)
    STORE_FOUR(4, to, 1)
    addvl to, to, 8
    add place, place, 4
    cmp place, k
    b.hs \done
    add w12, w12, 4
    cmp x12, lanes
    b.lo 1b
    .endm

// Adds the product of the next row of b and one of the four columns in z0 to z7.
    .macro multiply column
    LOAD_TWO(16 + 2 * \column, from)
    add from, from, b_stride
    FMOPA(0, \column, 16 + 2 * \column)
    FMOPA(1, \column, 17 + 2 * \column)
    FMOPA(2, 4 + \column, 16 + 2 * \column)
    FMOPA(3, 4 + \column, 17 + 2 * \column)
    .endm

// Scales the rows of two tiles, adds those of c, and stores them.
    .macro store_rows tile
    mov w12, 0
1:  cbz left, 3f
    GET_ROWS(\tile)
    fmul z0.s, z0.s, z30.s
    fmul z1.s, z1.s, z30.s
    cbz c, 2f
    LOAD_TWO(2, from)
    fmla z0.s, p0/m, z2.s, z31.s
    fmla z1.s, p0/m, z3.s, z31.s
    add from, from, c_stride
2:  STORE_TWO(0, to)
    add to, to, dst_stride
    sub left, left, 1
    add w12, w12, 4
    cmp x12, lanes, lsl 2
    b.lo 1b
3:
    .endm

    function sme2_gemm_band
    enter_streaming_mode
    SET_ALL

    // Rows past the band's end keep the zeros that ZA starts with.
    mov place, 0
    mov to, panel
.Ltranspose:
    SET_EDGE(place, k)
    add from, a, place, lsl 2
    mov left, rows
    load_rows 0
    load_rows 2
    store_columns 0, .Ltransposed
    store_columns 1, .Ltransposed
    b .Ltranspose
.Ltransposed:

    ldp b_data, b_stride, [x0, 16]
    mov place, 0
.Lsquare:
    SET_EDGE(place, n)
    ZERO_ZA
    mov to, panel
    add from, b_data, place, lsl 2
    mov left, k
.Lfour_columns:
    LOAD_FOUR(0, to, 0)
    LOAD_FOUR(4, to, 1)
    addvl to, to, 8
    subs left, left, 4
    b.lo .Llast_columns
    .irp column, 0, 1, 2, 3
    multiply \column
    .endr
    b.ne .Lfour_columns
    b .Lstore
.Llast_columns:
    // Now `left` is 4 less than their number.
    .irp column, 0, 1, 2
    multiply \column
    cmn left, 3 - \column
    b.eq .Lstore
    .endr

.Lstore:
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
