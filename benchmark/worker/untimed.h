// Notices what a kernel does to its tensors outside the timed span.
#ifndef ASSAY_BENCHMARK_WORKER_UNTIMED_H
#define ASSAY_BENCHMARK_WORKER_UNTIMED_H

#include "benchmark/requests.h"
#include "validation/worker/testbed.h"

// Loads the data, and prepares the kernel while its inputs are watched. Returns a bit for each one
// that was read, and is not constant.
uint32_t untimed_watch_prepare(Testbed *testbed, const DataSet *set);

// Fills in `untimed`, for a kernel that has run. `prepared` is what the function above returned.
void untimed_find(const Testbed *testbed, uint32_t prepared, uint32_t untimed[UNTIMED_COUNT]);

#endif
