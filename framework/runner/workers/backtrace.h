#ifndef ASSAY_RUNNER_WORKERS_BACKTRACE_H
#define ASSAY_RUNNER_WORKERS_BACKTRACE_H

#include "core/wire.h"

// Puts a worker's NOTICE_CRASH into words, with a line for each frame. To be freed.
char *describe_crash(Wire *notice, const char *architecture);

#endif
