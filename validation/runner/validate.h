// Gives a row its verdict: checks the kernel, and makes what it can of a failure.
#ifndef ASSAY_VALIDATION_VALIDATE_H
#define ASSAY_VALIDATION_VALIDATE_H

#include "runner/cases/case.h"

// Returns the status that it gave the row.
Status validate_row(Link *links, const Case *test, const Row *row);

#endif
