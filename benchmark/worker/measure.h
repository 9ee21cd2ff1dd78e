// Times one batch with the instruments and the caches that the runner asks for.
#ifndef ASSAY_BENCHMARK_WORKER_MEASURE_H
#define ASSAY_BENCHMARK_WORKER_MEASURE_H

#include "benchmark/requests.h"
#include "validation/worker/testbed.h"

void measure(const Testbed *testbed, const Order *order, int64_t count, Sample *sample);

#endif
