// Decides whether results show a regression.
#ifndef ASSAY_BENCHMARK_GATE_H
#define ASSAY_BENCHMARK_GATE_H

#include "results/run.h"

#define NO_THRESHOLD (-1.0)

// Reads how each result compares with the older one, and which have departed. Adds a summary to the
// run's notes, and each regression to its errors. Returns the exit status. `older` is the saved
// run, whose yardsticks show the drift; or NULL.
int gate_judge(Run *run, const Run *older, double percent);

// Whether gate_judge() wrote this line of a run's errors.
bool is_gate_error(const char *error);

#endif
