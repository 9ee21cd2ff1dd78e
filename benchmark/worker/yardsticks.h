// Times the loops that show how a machine's speed drifts between two runs.
#ifndef ASSAY_BENCHMARK_WORKER_YARDSTICKS_H
#define ASSAY_BENCHMARK_WORKER_YARDSTICKS_H

#include "core/protocol.h"

char *handle_yardstick(Wire *request, Wire *reply);

#endif
