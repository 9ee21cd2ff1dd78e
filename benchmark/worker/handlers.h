#ifndef ASSAY_BENCHMARK_HANDLERS_H
#define ASSAY_BENCHMARK_HANDLERS_H

#include "worker/serve.h"

extern const Handler BENCHMARK_HANDLERS[];

#endif
