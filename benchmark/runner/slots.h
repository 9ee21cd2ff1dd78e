// A group's requests to its workers. A member that fails one is no longer timed.
#ifndef ASSAY_BENCHMARK_SLOTS_H
#define ASSAY_BENCHMARK_SLOTS_H

#include "benchmark/runner/timed_kernel.h"

void slots_arm(TimingGroup *group);

Sample slot_sample(TimingGroup *group, TimedKernel *member);

// Starts the workers anew, or else only moves the kernels' own memory.
void slots_renew(TimingGroup *group, bool restarts);

void slots_note_core(TimingGroup *group);

void slots_sample_yardstick(TimingGroup *group, YardstickKind kind);

void slots_recheck(TimingGroup *group);

// Returns false if the group was broken, and must start over.
bool slots_disarm(TimingGroup *group);

#endif
