// Finds out why a trial failed, by running it again with one thing changed.
#ifndef ASSAY_VALIDATION_DIAGNOSE_H
#define ASSAY_VALIDATION_DIAGNOSE_H

#include "validation/worker/check.h"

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

// Sets the verdict's errors, the cause first, and its map.
void diagnose(const Failure *given, Verdict *verdict);

#endif
