// A graph's layers as cases of their operators.
#ifndef ASSAY_BENCHMARK_NETWORK_CASES_H
#define ASSAY_BENCHMARK_NETWORK_CASES_H

#include "benchmark/network/graph.h"
#include "runner/cases/case.h"

// A case for each layer, in the graph's memory, with the layer's name for its suite's. Parameters
// that an operator refuses end the program.
Case *layer_cases(Graph *graph);

#endif
