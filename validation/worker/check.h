// Puts a kernel through the trials of one case.
#ifndef ASSAY_VALIDATION_CHECK_H
#define ASSAY_VALIDATION_CHECK_H

#include "validation/worker/study.h"
#include "validation/worker/trials.h"

Verdict check_kernel(Study *study, const Kernel *kernel, int threads, Depth depth);

// Runs one trial on a rig, and adds what it shows to the verdict. `threads` is the number in a
// plain run. Returns whether it passed.
bool check_trial(Study *study, Rig *rig, const Trial *trial, int threads, Poison poison,
                 Verdict *verdict);

#endif
