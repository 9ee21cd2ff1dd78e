// Gives each row its verdict: checks the kernel, and makes what it can of a failure.
#ifndef ASSAY_VALIDATION_VALIDATE_H
#define ASSAY_VALIDATION_VALIDATE_H

#include "runner/cases/case.h"

// Passes over the reference, and any row that is absent.
void validate_rows(Link *links, const Case *test);

// For rows whose results come from a journal. They count towards what is said of the whole run.
void validate_note_recalled(Link *links, const Case *test);

#endif
