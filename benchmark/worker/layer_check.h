// Runs one of a network's layers, and compares it with the reference on the input that it has.
#ifndef ASSAY_BENCHMARK_WORKER_LAYER_CHECK_H
#define ASSAY_BENCHMARK_WORKER_LAYER_CHECK_H

#include "benchmark/network/requests.h"
#include "validation/worker/test_case.h"
#include "worker/call.h"

// Faults go to problem_report().
void check_layer(const Call *call, const TestCase *test_case, Verdict *verdict,
                 Footprint *footprint);

#endif
