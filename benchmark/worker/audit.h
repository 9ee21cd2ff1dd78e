// What happens to a timed kernel's tensors between its calls, outside the timed span.
#ifndef ASSAY_BENCHMARK_AUDIT_H
#define ASSAY_BENCHMARK_AUDIT_H

#include "validation/worker/test_case.h"
#include "validation/worker/testbed.h"

// A kernel that is being timed. Its samples take turns between two sets of data that differ in a
// few elements.
typedef struct {
    Testbed *testbed;
    bool is_checked; // false for the reference
    int64_t samples;
    uint64_t right_hashes[2]; // of outputs that have passed, for each of the two sets
} Slot;

// Returns the data set for FILL_RANDOM or FILL_RETOUCHED, with the answers that the slot needs.
DataSet *audit_data(TestCase *test_case, const Slot *slot, Fill fill);

// Changes the inputs to those of `set`. They must already be those of one of the two sets.
void audit_switch_inputs(const TestCase *test_case, const Slot *slot, const DataSet *set);

// Corrupts a few outputs, so that a call that skips them is detected.
void audit_spoil(const Slot *slot, const DataSet *set);

// Reports a problem if the outputs are not those of the set.
void audit_outputs(TestCase *test_case, Slot *slot, Fill fill);

// Call this before timing a new group of kernels.
void audit_reset(void);

#endif
