#ifndef ASSAY_BENCHMARK_EVICT_H
#define ASSAY_BENCHMARK_EVICT_H

#include "validation/worker/testbed.h"

// Drives the kernel's data out of the caches of the CPU or of its device.
void evict_caches(const Testbed *testbed);

#endif
