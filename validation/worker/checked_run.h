// Runs the kernel on a testbed, and checks all that it did.
#ifndef ASSAY_VALIDATION_WORKER_CHECKED_RUN_H
#define ASSAY_VALIDATION_WORKER_CHECKED_RUN_H

#include "validation/worker/testbed.h"

// Runs the kernel once, and checks everything but the outputs' values.
Outcome testbed_run(Testbed *testbed, const DataSet *set);

// Loads, runs and compares. It computes the set's answers if they are still missing.
Outcome testbed_try(Testbed *testbed, DataSet *set, Poisons poisons);

#endif
