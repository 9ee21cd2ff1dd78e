// Each device's roofline: measured once, kept in the user's cache, and applied to results.
#ifndef ASSAY_BENCHMARK_LIMITS_H
#define ASSAY_BENCHMARK_LIMITS_H

#include "runner/cases/case.h"

// Loads or measures the roofline for a timed result. If the result beats it, it is measured again,
// though only once in a run.
void limits_review(Link *links, const Case *test, const Row *row, bool cold);

// Gives a result that has been reviewed its "roofline", and flags one that is still above it.
void limits_apply(const Case *test, const Row *row, bool cold);

// Loads or measures the rooflines that a case's results from the journal refer to.
void limits_recall(Link *links, const Case *test);

// The rooflines that have been used, by the name of their backend. The caller takes them.
LimitsList limits_take(void);

#endif
