// Searches each kernel's declared parameters for the values that are fastest on one case.
#ifndef ASSAY_BENCHMARK_TUNER_H
#define ASSAY_BENCHMARK_TUNER_H

#include "runner/cases/case.h"

// Does nothing without --enable-tuner. A row whose kernel has a winner then runs that.
void tune_case(Case *test);

#endif
