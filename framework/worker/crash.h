// Tells the runner how a worker died.
#ifndef ASSAY_WORKER_CRASH_H
#define ASSAY_WORKER_CRASH_H

void crash_handlers_install(void);

// What is under way, such as "with padded rows", for the report. The text must last.
// Returns the one that it replaces.
const char *crash_set_context(const char *text);

#endif
