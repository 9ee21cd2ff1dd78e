// Cases round each kernel's tile and block sizes, one axis at a time.
#ifndef ASSAY_VALIDATION_EDGES_H
#define ASSAY_VALIDATION_EDGES_H

#include "runner/cases/selection.h"

#define EDGES_SUITE "Edges"

// The suite's own cases are the points that the axes are swept from. With no generator, those are
// drawn from the seed.
void edges_offer(Selection *selection, const Suite *bases);

// Visits one kernel's edge cases, swept from a smaller case with the parameters of `near`.
void edges_near(const Case *near, Entry *kernel, CaseVisitor *visit, void *context);

#endif
