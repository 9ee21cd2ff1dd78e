// Functions of known length, with every kind of instruction that depends on where it lies.
// Each traps if an instruction has not done what it should.
    .arch armv8.3-a+sve
    .macro function name
    .globl \name
    .type \name, %function
\name:
    .endm

    // Three instructions.
    .macro demand a, b
    cmp \a, \b
    b.eq .+8
    udf 0
    nop
    .endm

    .text
function nothing
    ret

function conditions
    mov x0, 1000
1:  nop
    subs x0, x0, 1
    b.ne 1b
    mov x1, 1 << 40
    cbnz x0, 9f
    cbnz w1, 9f
    tbz x1, 40, 9f
    cbz x0, 2f
    udf 0
2:  tbnz x1, 40, 3f
    udf 0
3:  b.al 4f
9:  udf 0
    // The flags outlive a jump.
4:  b 5f
5:  b.ne 9b
    ret

function addresses
    adr x0, literal + 1
    adrp x1, literal + 1
    add x1, x1, :lo12:literal + 1
    demand x0, x1
    ldr x2, literal
    ldur x3, [x0, -1]
    demand x2, x3
    ldr w4, literal
    demand x4, 7
    ldrsw x4, literal + 4
    prfm pldl1keep, literal
    demand x4, -2
    ldr s0, literal
    fmov x4, d0
    demand x4, 7
    ldr d0, literal
    ldr q1, literal - 8
    fmov x4, d0
    demand x4, x3
    mov x4, v1.d[1]
    demand x4, x3
    mov x5, x30
    ldr x30, literal
    demand x30, x3
    mov x30, x5
    ret
    .p2align 4
    .quad 0
literal:
    .word 7, -2

function calls
    paciasp
    stp x29, x30, [sp, -16]!
    bl 1f
2:  adr x30, 3f
    blr x30
4:  adr x29, 5f
    br x29
    udf 0
5:  adr x0, 6f
    ret x0
    udf 0
6:  adr x0, nothing_here
    paciza x0
    blraaz x0
    ldp x29, x30, [sp], 16
    retaa
1:  adr x0, 2b
    demand x0, x30
    ret
3:  adr x0, 4b
    demand x0, x30
nothing_here:
    ret

// Longer than a page, with an exclusive pair that the page's end parts.
function straight
    .rept 3000
    nop
    .endr
    sub sp, sp, 16
    b 1f
    .p2align 12
    .skip 4092
1:  ldxr x0, [sp]
    stxr w1, x0, [sp]
    cbnz w1, 1b
    add sp, sp, 16
    isb
    nop
    ret

// Every register that C may change outlives a jump.
#define SCRATCH 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18
#define VECTORS 0, 1, 2, 3, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31
function registers
    .irp i, SCRATCH
    mov x\i, \i + 100
    .endr
    b 1f
1:  .irp i, SCRATCH
    demand x\i, \i + 100
    .endr
    .irp i, VECTORS
    dup z\i\().d, \i + 1
    .endr
    ptrue p0.d
    b 2f
2:  .irp i, VECTORS
    lastb x0, p0, z\i\().d
    demand x0, \i + 1
    .endr
    ret

    .section .note.GNU-stack, "", %progbits
