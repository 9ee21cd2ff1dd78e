// The kernels of one case, timed against one another in short samples.
#ifndef ASSAY_BENCHMARK_CONTEST_H
#define ASSAY_BENCHMARK_CONTEST_H

#include "benchmark/requests.h"
#include "benchmark/runner/statistics.h"
#include "runner/case.h"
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

typedef struct Contender Contender;
struct Contender {
    const Row *row;
    const Entry *kernel; // the row's, or the older one that it is gated on
    Contender *rival;    // whose time its own is divided into; or NULL
    bool is_older;
    Verdict verdict; // why it left the contest, if it did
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
    Contender *contenders;
    int count;
    bool broken;                    // a worker went down, and took its slots with it
    KeptAnswers answers[MAX_HOSTS]; // the reference's, kept across restarts
    int core;
    CoreState *states; // of that core, at the start of each epoch
    int state_count;
} Contest;

// Arms, calibrates, samples and checks again. A contender that fails on the way is left out, with
// its verdict set, and the rest start over if its worker went down with it.
void contest_run(Contest *contest);

// Runs the only contender over and over, untimed.
void contest_loop(Contest *contest, double seconds);

void contest_free(Contest *contest);

Interval contender_time(const Contender *contender);

// The rival's time over the contender's, round by round. Returns false if they never met.
bool contender_speedup(const Contender *contender, double risk, Interval *speedup);

#endif
