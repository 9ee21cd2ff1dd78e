// A trial that failed, with all that is needed to run it again.
#ifndef ASSAY_VALIDATION_WORKER_FAILURE_H
#define ASSAY_VALIDATION_WORKER_FAILURE_H

#include "validation/worker/test_case.h"
#include "validation/worker/trials.h"

typedef struct {
    TestCase *test_case;
    Testbed *testbed; // as the failed run left it
    const Trial *trial;
    int threads; // in a plain run
    DataSet *set;
    Poisons poisons;
    const Outcome *outcome;
    uint64_t hash; // of the outputs that failed; diagnose() sets it
} Failure;

#endif
