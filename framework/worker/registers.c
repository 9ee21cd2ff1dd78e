#include "worker/registers.h"

#include "core/base.h"
#include "worker/problem.h"

#include <stdlib.h>

// Returns a bit for each of SAVED_REGISTERS that was not restored, the first of them lowest.
uint32_t call_with_sentinels(const RegisterCall *call);

#if defined(__x86_64__)
#include <xmmintrin.h>

enum { WHOLE_REGISTERS = 6, STATUS_BITS = 0x3F };
static const char SAVED_REGISTERS[] = "rbx rbp r12 r13 r14 r15";

uint64_t float_control(void) {
    return _mm_getcsr() & ~(unsigned)STATUS_BITS;
}

void set_float_control(uint64_t control) {
    _mm_setcsr((unsigned)control);
}
#else
enum { WHOLE_REGISTERS = 8 };
static const char SAVED_REGISTERS[] =
    "x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 d8 d9 d10 d11 d12 d13 d14 d15";

uint64_t float_control(void) {
    uint64_t control = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control;
}

void set_float_control(uint64_t control) {
    __asm__ volatile("msr fpcr, %0" : : "r"(control));
}
#endif

void register_call_begin(RegisterCall *call, void (*function)(void)) {
    *call = (RegisterCall){.function = function};
}

void register_call_add(RegisterCall *call, uint64_t bits, bool is_real) {
    if (is_real && call->real_count < ASSAY_COUNT(call->reals))
        call->reals[call->real_count++] = bits;
    else if (!is_real && call->whole_count < WHOLE_REGISTERS)
        call->wholes[call->whole_count++] = bits;
    else if (call->stack_count < MAX_STACK_ARGUMENTS)
        call->stack[call->stack_count++] = bits;
}

void register_call_run(const RegisterCall *call) {
    uint32_t changed = call_with_sentinels(call);
    if (!changed)
        return;
    char *names = NULL;
    char name[WORD_SIZE];
    for (const char *rest = SAVED_REGISTERS; next_word(&rest, name); changed >>= 1)
        if (changed & 1)
            text_append(&names, ", ", "%s", name);
    problem_report(STATUS_FAILED, "does not restore the callee-saved registers: %s", names);
    free(names);
}
