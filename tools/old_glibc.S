// Lets an AArch64 worker start on glibc 2.31, as boards have it, whichever later one it is built on.
//
// The linker would bind each of these functions to its newest version. Here each is a jump to the
// oldest, which behaves alike for all that the worker does.
    .text

    .macro define name
    .globl \name
    .hidden \name
    .type \name, %function
\name:
    .endm

    .macro jump_to_oldest name
    .symver oldest_\name, \name@GLIBC_2.17
    b oldest_\name
    .endm

    .irp name, dladdr, dlerror, dlopen, dlsym, pthread_attr_getstacksize, \
        pthread_attr_setstacksize, pthread_detach, pthread_once, sem_destroy, sem_init, sem_post, \
        sem_timedwait, sem_trywait, sem_wait, timer_create, timer_delete, timer_settime, \
        fmod, fmodf, hypot, hypotf
    define \name
    jump_to_oldest \name
    .endr

    // From 2.38 the headers ask for these, which differ only in taking "0b".
    .irp name, strtol, strtoll, strtoul, strtoull
    define __isoc23_\name
    jump_to_oldest \name
    .endr
    define __isoc23_sscanf
    jump_to_oldest __isoc99_sscanf

    // It was a macro that put the struct's version, 0, before the arguments.
    define fstat64
    mov x2, x1
    mov w1, w0
    mov w0, 0
    jump_to_oldest __fxstat64

    // Before 2.34 a program ran its own constructors, from a function that it passed in x3.
    define __libc_start_main
    adr x3, run_constructors
    jump_to_oldest __libc_start_main

run_constructors:
    stp x29, x30, [sp, -32]!
    stp x19, x20, [sp, 16]
    adrp x19, __init_array_start
    add x19, x19, :lo12:__init_array_start
    adrp x20, __init_array_end
    add x20, x20, :lo12:__init_array_end
1:  cmp x19, x20
    b.hs 2f
    ldr x0, [x19], 8
    blr x0
    b 1b
2:  ldp x19, x20, [sp, 16]
    ldp x29, x30, [sp], 32
    ret

    .section .note.GNU-stack, "", %progbits
