// Keeps the workers on the cores that they are to be timed on.
#ifndef ASSAY_BENCHMARK_PINNING_H
#define ASSAY_BENCHMARK_PINNING_H

// `cpus` is a list such as "4-7", or NULL for the fastest cores.
void pin_workers(const char *cpus);

#endif
