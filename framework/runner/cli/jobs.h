// Runs cases side by side, each job with workers of its own, and reports them in order.
#ifndef ASSAY_RUNNER_CLI_JOBS_H
#define ASSAY_RUNNER_CLI_JOBS_H

#include "runner/cases/case.h"

typedef struct Jobs Jobs;

// One job is the calling thread itself, with the main links. The functions are a RunSpec's.
Jobs *jobs_start(int count, void (*run_case)(Link *links, Case *test),
                 void (*note_recalled)(Link *links, const Case *test));

// A CaseVisitor.
bool jobs_submit(void *jobs, const Case *test);

void jobs_finish(Jobs *jobs);

// That host's worker is to run its cases under gdb.
void jobs_debug_host(int host);

// For `run_case`, before it does what must happen in the order of the cases.
void jobs_await_earlier_cases(void);

#endif
