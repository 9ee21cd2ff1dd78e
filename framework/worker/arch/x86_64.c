#include "worker/arch/arch.h"

#include <stddef.h>

#include <x86intrin.h>

enum { STATUS_BITS = 0x3F, DIRECTION_FLAG = 0x400, ALL_EMPTY = 0xFFFF };
enum { SET_XMM = 1, SET_YMM, SET_ZMM };

const int WHOLE_REGISTERS = 6;
const char SAVED_REGISTERS[] = "rbx rbp r12 r13 r14 r15";

uint64_t float_control(void) {
    return _mm_getcsr() & ~(unsigned)STATUS_BITS;
}

void set_float_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}

int vector_register_set(void) {
    if (__builtin_cpu_supports("avx512bw"))
        return SET_ZMM;
    return __builtin_cpu_supports("avx") ? SET_YMM : SET_XMM;
}

uint64_t other_state_note(void) {
    uint16_t control = 0;
    __asm__ volatile("fnstcw %0" : "=m"(control));
    return control;
}

const char *other_state_check(uint64_t noted) {
    const bool runs_backwards = __readeflags() & DIRECTION_FLAG;
    __asm__ volatile("cld");
    // Rubbish that stays in the upper halves would slow SSE code down, also while it is timed.
    if (vector_register_set() > SET_XMM)
        __asm__ volatile("vzeroupper");
    // As fnstenv lays it out. Only the low half of each word counts.
    struct {
        uint32_t control, status, tags, rest[4];
    } x87 = {0};
    const uint16_t control = (uint16_t)noted;
    __asm__ volatile("fnstenv %0; fninit; fldcw %1" : "=m"(x87) : "m"(control));
    if (runs_backwards)
        return "leaves the direction flag set";
    if ((uint16_t)x87.control != control)
        return "does not restore the x87 control word";
    // A function that returns a long double leaves one register in use.
    if (__builtin_popcount((uint16_t)x87.tags ^ ALL_EMPTY) > 2)
        return "leaves the x87 registers in use, as MMX code does that ends without emms";
    return NULL;
}
