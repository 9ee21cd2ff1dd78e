// Measures how far outside its tensors a kernel goes, as in "reads 4 bytes past the end of b".
#ifndef ASSAY_VALIDATION_REACH_H
#define ASSAY_VALIDATION_REACH_H

#include "validation/worker/failure.h"

// Both return a text to be freed, or NULL if they find nothing.

// Moves the tensors against unmapped pages, so it sees any access, but only in host memory.
char *reach_by_faults(const Failure *failure);

// Poisons the memory beside each input in turn, so it sees only reads that change the result.
char *reach_by_poison(const Failure *failure);

#endif
