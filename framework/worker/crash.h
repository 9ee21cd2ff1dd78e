// Tells the runner how a worker died.
#ifndef ASSAY_WORKER_CRASH_H
#define ASSAY_WORKER_CRASH_H

#include <stdnoreturn.h>

void crash_handlers_install(void);

// For a fault after which this process cannot go on, such as a lost device.
noreturn void crash_with_cause(const char *cause);

// What is under way, such as "with padded rows", for the report. The text must last.
// Returns the one that it replaces.
const char *crash_set_context(const char *text);

#endif
