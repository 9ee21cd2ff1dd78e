// Cases whose sizes pass the places at which a kernel may change course or overflow.
#ifndef ASSAY_VALIDATION_LARGE_CASES_H
#define ASSAY_VALIDATION_LARGE_CASES_H

#include "validation/runner/settings_cover.h"

// Both give the settings of the `covering` cases other sizes, fit them to the kernel, and add them
// to `cases`.

// Past a cache block: each setting on each axis and on all at once; pairs of sizes; round ones.
void add_block_cases(Cases *cases, const Cases *covering, const Entry *kernel);

// One size past 2^15, 2^16 or the wrap of a 32-bit sum, and the others thin.
void add_long_cases(Cases *cases, const Cases *covering, const Entry *kernel);

#endif
