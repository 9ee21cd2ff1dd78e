// Moves a case to the nearest one that a kernel takes.
#ifndef ASSAY_VALIDATION_FIT_H
#define ASSAY_VALIDATION_FIT_H

#include "validation/runner/sizes.h"

// The case need not be valid, nor planned. Sizes move before settings do. Returns false, with the
// case undefined, if no such case was found; otherwise it is planned.
bool fit_case(Link *links, Case *test, const Entry *kernel);

// Gives the number'th of a parameter's choices, from 0. Returns false if it has no such choice.
bool param_choice(const AssayParam *param, int number, Value *value);

#endif
