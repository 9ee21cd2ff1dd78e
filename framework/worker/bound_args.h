// Gives a manifest's arguments their values for one case.
#ifndef ASSAY_WORKER_BOUND_ARGS_H
#define ASSAY_WORKER_BOUND_ARGS_H

#include "worker/call.h"

typedef struct {
    RegisterCall frame;                 // on a CPU
    AssayTensor copies[ASSAY_MAX_ARGS]; // for the arguments that are converted
} StepState;

// The `state` of a call of a manifest's kernel.
typedef struct {
    AssayTensor memories[MAX_MEMORIES]; // each is a row of bytes
    StepState steps[];
} BoundState;

// Faults go to problem_report().
Number bound_evaluate(const Call *call, const char *text, const char *origin);
AssayArg bound_argument(Call *call, const BoundArg *bound, AssayTensor *copy);

// Adds a step's launch to those of the call.
void bound_record_launch(Call *call, const BoundStep *step, const AssayArg *args);

#endif
