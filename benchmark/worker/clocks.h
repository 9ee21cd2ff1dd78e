// Times or counts a prepared call.
#ifndef ASSAY_BENCHMARK_WORKER_CLOCKS_H
#define ASSAY_BENCHMARK_WORKER_CLOCKS_H

#include "benchmark/requests.h"
#include "worker/call.h"

// Runs the call `count` times to the end, and fills in the sample's times and steps.
void time_calls(const Call *call, int64_t count, Sample *sample);

// The same for any work on the call's device, which lies between these two.
void span_begin(const Call *call, Sample *sample);
void span_end(const Call *call, Sample *sample);

// Runs the call once, under emulation. Returns the instructions of all the `threads` that worked
// for it, or -1 if some could not be counted.
int64_t count_instructions(const Call *call, int *threads);

#endif
