// Times a kernel that destroys its own data, so that no call works on the result of the one before.
#ifndef ASSAY_BENCHMARK_RESTORING_H
#define ASSAY_BENCHMARK_RESTORING_H

#include "benchmark/requests.h"
#include "validation/worker/testbed.h"

// The testbed's tensors, and any copies of them that the kernel works on.
void restore_data(const Testbed *testbed, const DataSet *set);

// Warms up, and takes a sample in which the restoring does not count.
void measure_restoring(const Testbed *testbed, const DataSet *set, const Order *order,
                       Sample *sample);

#endif
