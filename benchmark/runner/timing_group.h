// The kernels of one case, timed against one another in short samples.
#ifndef ASSAY_BENCHMARK_RUNNER_TIMING_GROUP_H
#define ASSAY_BENCHMARK_RUNNER_TIMING_GROUP_H

#include "benchmark/runner/timed_kernel.h"

// Arms, calibrates, samples and checks again. A member that fails on the way is left out, with
// its verdict set, and the rest start over if its worker went down with it.
void timing_group_run(TimingGroup *group);

// Runs the only member over and over, untimed.
void timing_group_loop(TimingGroup *group, double seconds);

void timing_group_free(TimingGroup *group);

Interval timed_kernel_time(const TimedKernel *member);

// The rival's time over the member's, round by round. Returns false if they never met.
bool timed_kernel_speedup(const TimedKernel *member, double risk, Interval *speedup);

#endif
