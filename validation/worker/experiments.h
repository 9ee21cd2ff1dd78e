// Runs that differ from a failed one in one way. A cause is named only if one of them bears it out.
#ifndef ASSAY_VALIDATION_EXPERIMENTS_H
#define ASSAY_VALIDATION_EXPERIMENTS_H

#include "validation/worker/failure.h"
#include "validation/worker/survey.h"

// On the failure's own testbed.
bool passes_with_poisons(const Failure *failure, Poisons poisons);
bool varies_between_runs(const Failure *failure); // from the outputs that failed

// On a testbed of their own.
bool passes_with_layout(const Failure *failure, Layout layout);
bool passes_with_fill(const Failure *failure, Fill fill);
bool passes_afresh(const Failure *failure); // at new addresses, and after other data

// Whether other data fails too, and only within the region of the survey.
bool is_tied_to_place(const Failure *failure, const Survey *survey);

// The parameter whose default gives the kernel's result, on this data and on other; or -1.
int find_ignored_param(const Failure *failure);

// The tightest of the operator's other error models that the result is within; or 0.
int find_fitting_model(const Failure *failure);

#endif
