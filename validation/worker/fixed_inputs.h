// Puts the values that a kernel has built in into a case.
#ifndef ASSAY_VALIDATION_WORKER_FIXED_INPUTS_H
#define ASSAY_VALIDATION_WORKER_FIXED_INPUTS_H

#include "validation/worker/test_case.h"

// Reads a FixedInput for each tensor, once the user's inputs are in the case. Returns why they do
// not suit it, to be freed; or NULL.
char *fixed_inputs_read(Wire *request, TestCase *test_case);

// The kind of a set of data once it holds a fixed input.
AssayData fixed_input_data_kind(const AssayTensor *input, AssayData kind);

#endif
