// A whole run: select the cases, run them on one or more sets of workers, and report them.
#ifndef ASSAY_RUNNER_CLI_RUN_H
#define ASSAY_RUNNER_CLI_RUN_H

#include "results/report.h"
#include "runner/cases/selection.h"

typedef struct {
    CaseSource *source;
    bool is_endless;    // after `begin`, the source goes on by the clock, so there is no total
    bool judges_suites; // so no case has a result of its own to keep

    // Gives each row a status, unless it has one. `links` has one for each host, and belongs to the
    // calling thread.
    void (*run_case)(Link *links, Case *test);

    // Takes its place for a case whose results --resume has found in the journal.
    // A program without that flag needs none.
    void (*note_recalled)(Link *links, const Case *test);

    // Both may be NULL. `begin` is told how many rows can run; `finish` may add to the results,
    // and returns an exit status.
    void (*begin)(long rows);
    int (*finish)(Run *run);
} RunSpec;

// Returns the exit status.
int run_cases(const RunSpec *spec);

#endif
