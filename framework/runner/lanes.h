// Runs cases side by side, each lane with workers of its own, and reports them in order.
#ifndef ASSAY_RUNNER_LANES_H
#define ASSAY_RUNNER_LANES_H

#include "runner/case.h"

typedef struct Lanes Lanes;

// One lane is the calling thread itself, with the main links.
Lanes *lanes_start(int count, void (*run_case)(Link *links, Case *test));

// A CaseVisitor.
bool lanes_submit(void *lanes, const Case *test);

// Returns false if a worker ended badly.
bool lanes_finish(Lanes *lanes);

// That host's worker is to run its cases under gdb.
void lanes_debug_host(int host);

#endif
