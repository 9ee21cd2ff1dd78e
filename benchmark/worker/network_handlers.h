#ifndef ASSAY_BENCHMARK_WORKER_NETWORK_HANDLERS_H
#define ASSAY_BENCHMARK_WORKER_NETWORK_HANDLERS_H

#include "worker/serve.h"

extern const Handler NETWORK_HANDLERS[];

#endif
