// Whether this worker runs under QEMU, and the instruction counts that it can then give.
#ifndef ASSAY_WORKER_EMULATION_H
#define ASSAY_WORKER_EMULATION_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

// A system call that no kernel has. QEMU's counting plug-in answers it by writing a count to the
// descriptor in its first argument. The second is a thread's id, or one of the two below.
enum { COUNTER_SYSTEM_CALL = 0x41535 };
enum {
    CALLING_THREAD = 0,
    NEW_THREADS = -1, // all that started since this was last asked, whether or not they have ended
};

bool emulation_active(void);

// Instructions that a thread has run so far, or -1 if nothing counts them.
int64_t emulation_count(pid_t thread);

#endif
