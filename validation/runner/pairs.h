// Small cases with the values for which kernels most often have a path of their own, such as a 7x7
// window, a gain of 0 or a round square. Each has one or two of them, and is otherwise plain,
// because such a path is usually taken only when all else is.
#ifndef ASSAY_VALIDATION_PAIRS_H
#define ASSAY_VALIDATION_PAIRS_H

#include "validation/runner/settings_cover.h"

// `plain` is the kernel's case with the most defaults. It adds at most `most` cases.
void add_pair_cases(Cases *cases, const Case *plain, const Entry *kernel, int most);

#endif
