// The kernels of one case, timed against one another in short samples.
#ifndef ASSAY_BENCHMARK_RUNNER_TIMING_GROUP_H
#define ASSAY_BENCHMARK_RUNNER_TIMING_GROUP_H

#include "benchmark/requests.h"
#include "benchmark/runner/statistics.h"
#include "runner/cases/case.h"
#include "validation/runner/lending.h"

// The chance that an interval misses the truth.
#define USUAL_RISK 0.05

typedef struct {
    bool cold;
    bool with_counters, with_scheduler;
    double gate_risk; // for each comparison with an older kernel; 0 without a baseline of that kind
    double budget;    // seconds for each kernel
} Method;

typedef struct {
    double time; // of one call
    int round, epoch;
} Observation;

typedef struct TimedKernel TimedKernel;
struct TimedKernel {
    const Row *row;
    const Entry *kernel; // the row's, or the older one that it is gated on
    TimedKernel *rival;  // whose time its own is divided into; or NULL
    bool is_older;
    Verdict verdict; // why it left the group, if it did
    bool is_timed;

    Armed armed;
    Phases phases;
    int64_t batch, warm_up;
    double call_time;    // in nanoseconds, as calibrated
    int64_t last_sample; // when that ended
    bool by_device_timer;
    double spent; // seconds
    Observation *observations;
    int count;
    json_t *measurements;
};

typedef struct {
    Link *links;
    const Case *test;
    const Method *method;
    TimedKernel *members;
    int count;
    bool broken;                    // a worker went down, and took its slots with it
    KeptAnswers answers[MAX_HOSTS]; // the reference's, kept across restarts
    int core;
    CoreState *states; // of that core, at the start of each epoch
    int state_count;
} TimingGroup;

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
