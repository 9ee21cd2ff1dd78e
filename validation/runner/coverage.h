// Cases that are built for each kernel from what it takes.
#ifndef ASSAY_VALIDATION_COVERAGE_H
#define ASSAY_VALIDATION_COVERAGE_H

#include "runner/cases/selection.h"

// Offers the validation suites Fitted, Blocks, Long, Random and Pairs, which start from the
// operator's precommit suites. It also gives each outside kernel its `untried`.
void coverage_offer(Selection *selection, const Operator *op, const Suites *suites);

// For an outside kernel that takes no case of the operator's suites, offers the nearest that it
// does.
void nearest_offer(Selection *selection, const Operator *op, const Suites *suites);

#endif
