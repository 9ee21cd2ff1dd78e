// The reference as a kernel, so that it can be timed and applied to files.
#ifndef ASSAY_WORKER_REFERENCE_H
#define ASSAY_WORKER_REFERENCE_H

#include "worker/instance.h"

void reference_kernel(const AssayCall *call);

#endif
