// How a machine's speed differs between two runs, as told by yardsticks that each sampled beside
// its kernels.
#ifndef ASSAY_BENCHMARK_RUNNER_DRIFT_H
#define ASSAY_BENCHMARK_RUNNER_DRIFT_H

#include "benchmark/requests.h"
#include "results/result.h"
#include "runner/workers/link.h"

typedef struct {
    Reals times[YARDSTICK_COUNT];
} YardstickLog;

void yardstick_sample(Link *link, const char *backend, YardstickOrder order, YardstickLog *log);

// To be freed with the record that takes them.
Yardsticks yardsticks_summarise(const YardstickLog *log);

void yardstick_log_free(YardstickLog *log);

// The least and the most by which the machine alone may have multiplied a time.
typedef struct {
    double least, most;
} Drift;

#define NO_DRIFT ((Drift){1, 1})

typedef struct {
    Drift of_fastest, of_median; // of a kernel's samples
    bool is_measured;            // the two have a yardstick in common
} Drifts;

Drifts drifts_between(Yardsticks older, Yardsticks newer);

#endif
