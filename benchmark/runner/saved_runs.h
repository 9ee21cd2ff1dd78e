// Pairs the results of two runs that were saved, and so were not timed in alternation.
#ifndef ASSAY_BENCHMARK_RUNNER_SAVED_RUNS_H
#define ASSAY_BENCHMARK_RUNNER_SAVED_RUNS_H

#include "results/run.h"

// Gives the newer run the comparisons that gate_judge() reads.
void saved_runs_pair(Run *newer, const Run *older);

// The ratio of two timed results' fastest samples. Returns false if they have too few.
bool fastest_slowdown(const Result *result, const Result *old, int case_count, Ratio *slowdown);

#endif
