// The CPU's hardware counters, for the calling thread.
#ifndef ASSAY_BENCHMARK_COUNTERS_H
#define ASSAY_BENCHMARK_COUNTERS_H

#include <stdint.h>

void counters_start(void);

// Each is -1 if the system offers no such counter.
void counters_stop(int64_t *cycles, int64_t *instructions);

#endif
