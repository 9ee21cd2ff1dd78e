// Goes on to floor_all(), after using a callee-saved register without saving it.
#include "bugs.h"

    .text
    .globl floor_wrapper
floor_wrapper:
#if defined(__x86_64__)
#if BUG == CLOBBER
    xor %ebx, %ebx
#endif
    jmp floor_all@PLT
#elif defined(__aarch64__)
#if BUG == CLOBBER
    movi v8.4s, 0
#endif
    b floor_all
#else
#error "this fault is written only for x86_64 and aarch64"
#endif
