// Fails a detector's suite that finds nothing, since a kernel that does nothing would pass it.
#ifndef ASSAY_VALIDATION_FINDINGS_H
#define ASSAY_VALIDATION_FINDINGS_H

#include "runner/cases/case.h"

// For a row that passed. It does nothing unless the operator is a detector.
void findings_note(const Case *test, const Row *row, int64_t count);

// Adds a failed result for each suite that found nothing.
void findings_report(void);

#endif
