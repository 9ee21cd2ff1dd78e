// Gives a manifest's arguments their values for one case.
#ifndef ASSAY_WORKER_BOUND_ARGS_H
#define ASSAY_WORKER_BOUND_ARGS_H

#include "worker/call.h"

typedef struct {
    RegisterCall frame;                  // on a CPU
    AssayTensor copies[MAX_LAUNCH_ARGS]; // for the arguments that are converted
} StepState;

// The `state` of a call of a manifest's kernel.
typedef struct {
    AssayTensor memories[MAX_MEMORIES]; // each is a row of bytes
    StepState steps[];
} BoundState;

// Faults go to problem_report().
Number bound_evaluate(const Call *call, const char *text, const char *origin);

// The same, with a launch's own defines.
Number bound_evaluate_in(const Call *call, const BoundStep *launch, const char *text,
                         const char *origin);

// The value of the argument's one expression, as that type.
Number bound_cast(const BoundArg *bound, const Cast *cast, Number number);

// The argument's tensor or memory, or the `copy` that it makes of one; or NULL.
const AssayTensor *bound_tensor(Call *call, const BoundArg *bound, AssayTensor *copy);

// For a function on a CPU.
AssayArg bound_argument(Call *call, const BoundArg *bound, AssayTensor *copy);

#endif
