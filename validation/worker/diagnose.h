// Finds out why a trial failed, by running it again with one thing changed.
#ifndef ASSAY_VALIDATION_DIAGNOSE_H
#define ASSAY_VALIDATION_DIAGNOSE_H

#include "validation/worker/failure.h"

// Sets the verdict's errors, the cause first, and its map.
void diagnose(const Failure *given, Verdict *verdict);

#endif
