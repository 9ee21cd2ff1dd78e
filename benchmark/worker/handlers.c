#include "benchmark/worker/handlers.h"

const Handler BENCHMARK_HANDLERS[] = {{0}};
