#ifndef ASSAY_BENCHMARK_SWEEPS_H
#define ASSAY_BENCHMARK_SWEEPS_H

#include "results/run.h"

// Finds each kernel's series of ever larger cases, and lists them under "sweeps". A result whose
// throughput falls sharply from the one before gets a "cliff". A plot of each goes into "notes".
void sweeps_mark(Run *run);

#endif
