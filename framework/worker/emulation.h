// Whether this worker runs under QEMU, and the instruction counts that it can then give.
#ifndef ASSAY_WORKER_EMULATION_H
#define ASSAY_WORKER_EMULATION_H

#include <stdbool.h>
#include <stdint.h>

// A system call that no kernel has. QEMU's counting plug-in answers it by writing the calling
// thread's count to the descriptor in its first argument.
enum { COUNTER_SYSTEM_CALL = 0x41535 };

bool emulation_active(void);

// Instructions that this thread has run so far, or -1 if nothing counts them.
int64_t emulation_count(void);

#endif
