// Names the key of a manifest, or the member of a plug-in's row, that would allow what a kernel
// failed for.
#ifndef ASSAY_VALIDATION_HINTS_H
#define ASSAY_VALIDATION_HINTS_H

#include "runner/cases/case.h"

// One line to be freed, or NULL. `errors` is a verdict's.
char *hint_for_failure(const Operator *op, const Entry *kernel, const char *errors);

#endif
