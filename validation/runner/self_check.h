// --self-check: judges each suite by the damaged outputs that its cases caught.
#ifndef ASSAY_VALIDATION_RUNNER_SELF_CHECK_H
#define ASSAY_VALIDATION_RUNNER_SELF_CHECK_H

#include "results/run.h"
#include "runner/cases/case.h"

// Leaves the rows without a status, since no kernel runs.
void self_check_case(Link *links, Case *test);

// Reports a result for each suite.
int self_check_finish(Run *run);

#endif
