// Calls a function whose arguments are known only at run time, and checks that it restores the
// registers that the calling convention tells it to.
#ifndef ASSAY_WORKER_REGISTERS_H
#define ASSAY_WORKER_REGISTERS_H

#include <stdbool.h>
#include <stdint.h>

enum { MAX_STACK_ARGUMENTS = 32 };

// The assembly knows this layout.
typedef struct {
    void (*function)(void);
    uint64_t wholes[8], reals[8];
    uint64_t stack_count, stack[MAX_STACK_ARGUMENTS];
    int whole_count, real_count;
} RegisterCall;

void register_call_begin(RegisterCall *call, void (*function)(void));

// `bits` is an integer widened to 64 bits, a pointer, or the bits of a float or a double.
void register_call_add(RegisterCall *call, uint64_t bits, bool is_real);

// Reports a problem if a register was not restored.
void register_call_run(const RegisterCall *call);

// The rounding and flush-to-zero modes.
uint64_t float_control(void);
void set_float_control(uint64_t control);

#endif
