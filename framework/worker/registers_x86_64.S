// uint32_t call_with_sentinels(const RegisterCall *call), for the System V convention.
#define WHOLES 8
#define REALS 72
#define STACK_COUNT 136
#define STACK 144
#define FRAME (32 * 8 + 8)
#define SENTINEL -0x5A17C0DE

    .text
    .globl call_with_sentinels
    .hidden call_with_sentinels
    .type call_with_sentinels, @function
    .p2align 6
call_with_sentinels:
    .cfi_startproc
    .set rank, 0
    .irp saved, rbx, rbp, r12, r13, r14, r15
    push %\saved
    .cfi_adjust_cfa_offset 8
    .cfi_rel_offset %\saved, 0
    mov $(SENTINEL + rank * 0x10101), %\saved
    .set rank, rank + 1
    .endr
    sub $FRAME, %rsp
    .cfi_adjust_cfa_offset FRAME
    mov %rdi, %r11

    mov STACK_COUNT(%r11), %rcx
    jrcxz 2f
1:  mov STACK - 8(%r11, %rcx, 8), %rax
    mov %rax, -8(%rsp, %rcx, 8)
    dec %rcx
    jnz 1b
2:
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    movq REALS + 8 * \i(%r11), %xmm\i
    .endr
    .set rank, 0
    .irp argument, rdi, rsi, rdx, rcx, r8, r9
    mov WHOLES + 8 * rank(%r11), %\argument
    .set rank, rank + 1
    .endr
    call *(%r11)

    add $FRAME, %rsp
    .cfi_adjust_cfa_offset -FRAME
    xor %eax, %eax
    .irp saved, r15, r14, r13, r12, rbp, rbx
    .set rank, rank - 1
    sub $(SENTINEL + rank * 0x10101), %\saved
    neg %\saved // sets the carry unless it is zero
    adc %eax, %eax
    pop %\saved
    .cfi_adjust_cfa_offset -8
    .endr
    ret
    .cfi_endproc
    .size call_with_sentinels, . - call_with_sentinels

    .section .note.GNU-stack, "", @progbits
