// The "measurements" of a result, under the names and units that the Compute Library gives them.
#ifndef ASSAY_BENCHMARK_INSTRUMENTS_H
#define ASSAY_BENCHMARK_INSTRUMENTS_H

#include "benchmark/runner/timed_kernel.h"

// Reads a list such as "wall_clock_timer_ms,pmu", and notes what the samples must gather.
void instruments_choose(const char *list, Method *method);

void instruments_record(TimedKernel *member, const Sample *sample);

// Adds what is known without samples, and moves the measurements to the result. It notes which
// instruments had nothing to give.
void instruments_finish(TimedKernel *member, Result *result);

#endif
