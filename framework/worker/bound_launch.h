// Gives a manifest's launch its arguments and sizes for one case.
#ifndef ASSAY_WORKER_BOUND_LAUNCH_H
#define ASSAY_WORKER_BOUND_LAUNCH_H

#include "worker/bound_args.h"

// Adds the step's launch to those of the call.
void bound_record_launch(Call *call, const BoundStep *step, StepState *state);

#endif
