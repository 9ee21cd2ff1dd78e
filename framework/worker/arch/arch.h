// What each architecture must provide, in ARCHITECTURE.c and ARCHITECTURE_call.S of this folder.
#ifndef ASSAY_WORKER_ARCH_ARCH_H
#define ASSAY_WORKER_ARCH_ARCH_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

// Asks the system for any registers that a process gets only on request, such as AMX's tiles.
void arch_request_registers(void);

// The features that this CPU has, by their usual names and parted by spaces. To be freed.
char *arch_features(void);

// The length of this CPU's scalable vectors, or the least that they can have if it has none.
int arch_scalable_vector_bits(void);

// That of SME's vectors in streaming mode, or 0. With `as_scalable`, it is first made the same as
// the other if the CPU allows, for this thread and those that it starts.
int arch_streaming_vector_bits(bool as_scalable);

// The address of the instruction that a signal interrupted.
void *arch_program_counter(const ucontext_t *state);

// Drives these bytes out of the caches of every core, if the CPU can.
void arch_flush_from_caches(const char *start, const char *end);

// Runs so many rounds of additions, each of which waits a cycle for the one before.
enum { ADDITIONS_IN_A_ROUND = 32 };
void arch_add_in_a_chain(int rounds);

// Tells the core that this thread only spins, so that a thread which shares it may run faster.
void arch_relax(void);

enum { MAX_STACK_ARGUMENTS = 32 };

typedef struct {
    // ARCHITECTURE_call.S reads these members by their offsets.
    void (*function)(void);
    uint64_t wholes[8], reals[8];
    uint64_t stack_count, stack[MAX_STACK_ARGUMENTS];
    uint64_t rubbish;
    int whole_count, real_count;
    int vectors; // which set of vector registers gets the rubbish, from 1; or 0 for none

    // Written by the call.
    uint64_t whole_result;
    double real_result; // a float is in its low half

    // A bit for each argument of 32 bits or fewer.
    uint32_t narrow_wholes, narrow_reals, narrow_stack;

    const char *name; // of the function, for messages; or NULL
} RegisterCall;

extern const int WHOLE_REGISTERS; // for arguments
extern const char SAVED_REGISTERS[];

// Returns a bit for each of SAVED_REGISTERS that was not restored, the first of them lowest.
uint32_t call_with_sentinels(RegisterCall *call);

// Passes the arguments and does no more, so that it adds little to a time or a count. It keeps no
// result.
void call_without_sentinels(const RegisterCall *call);

// The widest that this CPU has, as a RegisterCall's `vectors`.
int vector_register_set(void);

// The rounding and flush-to-zero modes.
uint64_t float_control(void);
void set_float_control(uint64_t control);

// State beyond the registers and float_control(). The check puts back what was noted, and returns
// the kernel's fault in words, or NULL.
uint64_t other_state_note(void);
const char *other_state_check(uint64_t noted);

#endif
