// What this CPU can do, and what it is.
#ifndef ASSAY_WORKER_CPU_H
#define ASSAY_WORKER_CPU_H

#include "core/protocol.h"

// Why this CPU cannot run the kernel, to be freed; or NULL.
char *cpu_why_unable(const AssayKernel *kernel);

// Returns a message, to be freed, if the kernel names a feature that no CPU has.
char *cpu_check_features(const AssayKernel *kernel);

// The CPU's model, and the features that kernels may ask for. To be freed.
char *cpu_name(void);
char *cpu_features(void);

// How many cores this process may use.
int cpu_count(void);

#endif
