// Kernels that the user gave, and that the run could not use. The others run on, and the run then
// ends as it does on any bad input.
#ifndef ASSAY_RUNNER_CLI_UNUSABLE_H
#define ASSAY_RUNNER_CLI_UNUSABLE_H

#include "runner/cases/case.h"

// The kernel's source or manifest is at fault. Tells the user at once, the first time. Any thread
// may call it.
void unusable_note_fault(const Entry *kernel, const char *fault);

// Give it a selected case of each operator. It shows which kernels the filter would have passed.
void unusable_note_selected(const Case *test);

// Adds a line to `errors` for each kernel that was at fault or, with `needs_cases`, that no case
// reached. Returns whether there was any.
bool unusable_report(Texts *errors, bool needs_cases);

#endif
