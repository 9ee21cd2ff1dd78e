#ifndef ASSAY_VALIDATION_SHRINK_H
#define ASSAY_VALIDATION_SHRINK_H

#include "validation/runner/checker.h"

// Looks for the smallest case that fails in the same way, and adds it to the row as "smallest".
void shrink(Link *links, const Case *test, const Row *row, const Verdict *failure);

#endif
