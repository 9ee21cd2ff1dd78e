// Which cores the worker runs on, and how they are doing.
#ifndef ASSAY_BENCHMARK_CORES_H
#define ASSAY_BENCHMARK_CORES_H

#include "core/wire.h"

char *handle_pin(Wire *request, Wire *reply);
char *handle_core(Wire *request, Wire *reply);

// Keeps the calling thread on one core, unless that is ANY_CORE, until core_leave().
void core_enter(int core);
void core_leave(void);

#endif
