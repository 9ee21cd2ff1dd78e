// Kernels with other values for their parameters, and the file that keeps the best of those.
#ifndef ASSAY_RUNNER_CASES_TUNINGS_H
#define ASSAY_RUNNER_CASES_TUNINGS_H

#include "runner/cases/case.h"

// The kernel under its own name with these values. A manifest's is built and loaded, so the first
// call for each must come before any job's worker starts; if it does not compile, it is absent.
Entry *entry_tuned(Entry *kernel, const char *tuning);

// Reads --tuner-file, if it is there.
void tunings_open(void);

// The kernel as --tuning or the file has it for this case; otherwise the kernel itself.
Entry *tunings_apply(Entry *kernel, const Case *test);

// Whether the kernel has been tuned on this case, even if no candidate won.
bool tunings_know(const Entry *kernel, const Case *test);

// What a search for the best tuning came to.
typedef struct {
    int tried, failed;
    const char *tuning; // NULL if no candidate won
    double speedup;
} TuningOutcome;

// Notes the outcome, and replaces the file.
void tunings_keep(const Entry *kernel, const Case *test, TuningOutcome outcome);

#endif
