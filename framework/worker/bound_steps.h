// The `prepare` and `run` of every kernel that comes from a manifest.
#ifndef ASSAY_WORKER_BOUND_STEPS_H
#define ASSAY_WORKER_BOUND_STEPS_H

#include <assay/kernel.h>

void bound_prepare(AssayCall *base);
void bound_run(const AssayCall *base);

#endif
