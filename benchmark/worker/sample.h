// Times one batch of calls.
#ifndef ASSAY_BENCHMARK_SAMPLE_H
#define ASSAY_BENCHMARK_SAMPLE_H

#include "benchmark/requests.h"
#include "validation/worker/rig.h"

void take_sample(const Rig *rig, const DataSet *set, const Order *order, Sample *sample);

// Runs the call `count` times to the end, and fills in the sample's times and steps.
void time_calls(const Call *call, int64_t count, Sample *sample);

// Runs the call once, under emulation. Returns -1 if nothing counts.
int64_t count_instructions(const Call *call);

#endif
