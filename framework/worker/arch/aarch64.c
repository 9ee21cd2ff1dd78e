#include "worker/arch/arch.h"

#include <stddef.h>

#include <sys/auxv.h>

enum { SET_NEON = 1, SET_SVE };

const int WHOLE_REGISTERS = 8;
const char SAVED_REGISTERS[] =
    "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 d8 d9 d10 d11 d12 d13 d14 d15";

uint64_t float_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

void set_float_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}

int vector_register_set(void) {
    return getauxval(AT_HWCAP) & HWCAP_SVE ? SET_SVE : SET_NEON;
}

// NEON and SVE have no such state.
uint64_t other_state_note(void) {
    return 0;
}

const char *other_state_check(uint64_t noted) {
    (void)noted;
    return NULL;
}
