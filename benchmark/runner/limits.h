// Each device's roofline: measured once, kept in the user's cache, and applied to results.
#ifndef ASSAY_BENCHMARK_LIMITS_H
#define ASSAY_BENCHMARK_LIMITS_H

#include "runner/cases/case.h"

// Gives a timed result its "roofline", and flags one that is above it.
void limits_apply(Link *links, const Case *test, const Row *row, bool cold);

// The rooflines that have been used, by the name of their backend. The caller takes them.
LimitsList limits_take(void);

#endif
