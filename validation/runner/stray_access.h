// Finds which tensor a CUDA kernel left. Such a fault ends the context, and the driver gives no
// address for it.
#ifndef ASSAY_VALIDATION_RUNNER_STRAY_ACCESS_H
#define ASSAY_VALIDATION_RUNNER_STRAY_ACCESS_H

#include "validation/runner/checker.h"

// Adds the tensor and its end to the verdict of a crash, if it finds them. That costs one worker.
void stray_access_name(Link *links, const Case *test, const Entry *kernel, Verdict *verdict);

#endif
