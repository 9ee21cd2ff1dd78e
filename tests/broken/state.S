// void copy(int count, const unsigned char *src, unsigned char *dst), a byte at a time. It takes each
// byte through a vector register that it should have cleared.
#include "bugs.h"

    .text
    .globl copy
copy:
#if defined(__x86_64__)
#if BUG != UPPER_HALF
    movslq %edi, %rdi
#endif
#if BUG == UNSET_WIDE_REGISTER
    vextracti128 $1, %ymm9, %xmm9
    vzeroupper
#elif BUG != UNSET_REGISTER
    pxor %xmm9, %xmm9
#endif
    movd %xmm9, %ecx
1:  mov -1(%rsi, %rdi), %al
    or %cl, %al
    mov %al, -1(%rdx, %rdi)
    dec %rdi
    jnz 1b
#if BUG == X87_CONTROL
    movw $0x0C7F, -8(%rsp)
    fldcw -8(%rsp)
#elif BUG == NO_EMMS
    pxor %mm0, %mm0
#elif BUG == BACKWARDS
    std
#endif
    ret
#elif defined(__aarch64__)
#if BUG != UPPER_HALF
    sxtw x0, w0
#endif
#if BUG != UNSET_REGISTER
    movi v20.4s, 0
#endif
    umov w4, v20.s[3]
1:  subs x0, x0, 1
    ldrb w3, [x1, x0]
    orr w3, w3, w4
    strb w3, [x2, x0]
    b.ne 1b
    ret
#else
#error "this fault is written only for x86_64 and aarch64"
#endif
