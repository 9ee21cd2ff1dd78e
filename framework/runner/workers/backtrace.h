#ifndef ASSAY_RUNNER_WORKERS_BACKTRACE_H
#define ASSAY_RUNNER_WORKERS_BACKTRACE_H

#include "core/wire.h"
#include "results/machine.h"

// Puts a worker's NOTICE_CRASH into words, with a line for each frame. To be freed.
// `machine` is NULL until the worker has described itself.
char *describe_crash(Wire *notice, const Machine *machine);

#endif
