// The part of worker/registers.h that each architecture has for itself.
#ifndef ASSAY_WORKER_ARCH_ARCH_H
#define ASSAY_WORKER_ARCH_ARCH_H

#include "worker/registers.h"

extern const int WHOLE_REGISTERS; // for arguments
extern const char SAVED_REGISTERS[];

// Returns a bit for each of SAVED_REGISTERS that was not restored, the first of them lowest.
uint32_t call_with_sentinels(const RegisterCall *call);

// The widest that this CPU has, as a RegisterCall's `vectors`.
int vector_register_set(void);

// State beyond the registers and float_control(). The check puts back what was noted, and returns
// the kernel's fault in words, or NULL.
uint64_t other_state_note(void);
const char *other_state_check(uint64_t noted);

#endif
