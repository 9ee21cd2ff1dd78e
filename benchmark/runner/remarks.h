// What a reader must know of a kernel, to take its time or its count for what it is.
#ifndef ASSAY_BENCHMARK_RUNNER_REMARKS_H
#define ASSAY_BENCHMARK_RUNNER_REMARKS_H

#include "benchmark/requests.h"
#include "results/result.h"

// Flags a kernel that used more threads than it was given.
void remark_on_threads(Result *result, int used, bool is_emulated);

// For a kernel on an emulated CPU, whose instructions could not all be counted.
void remark_on_missing_count(Result *result);

// Records the share of the operator's flops that its algorithm needs, if that is not all.
void remark_on_algorithm(Result *result, double share_computed);

void remark_on_untimed(Result *result, const AssayOperator *op,
                       const uint32_t untimed[UNTIMED_COUNT]);

#endif
