// Times one batch of calls, and checks what they wrote.
#ifndef ASSAY_BENCHMARK_SAMPLE_H
#define ASSAY_BENCHMARK_SAMPLE_H

#include "benchmark/requests.h"
#include "validation/worker/testbed.h"
#include "validation/worker/test_case.h"

// A kernel that is being timed. Its samples take turns between two sets of data that differ in a
// few elements.
typedef struct {
    Testbed *testbed;
    bool is_checked; // the reference is not
    int64_t samples;
    uint64_t right_hashes[2]; // of outputs that have passed, for each of the two sets
} Slot;

// Faults go to problem_report().
void take_sample(TestCase *test_case, Slot *slot, const Order *order, Sample *sample);

// Runs the kernel once under emulation, and checks that run too. Returns -1 if nothing counts.
int64_t count_slot(TestCase *test_case, Slot *slot);

// Runs the call `count` times to the end, and fills in the sample's times and steps.
void time_calls(const Call *call, int64_t count, Sample *sample);

// The same, with the instruments and the caches that the order asks for.
void measure(const Testbed *testbed, const Order *order, int64_t count, Sample *sample);

// Fills in the sample's device time and steps.
void note_stamps(const Call *call, const Stamp *stamps, int count, Sample *sample);

// Runs the call once, under emulation. Returns -1 if nothing counts.
int64_t count_instructions(const Call *call);

#endif
