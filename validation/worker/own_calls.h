// Calls the C functions of an operator that a manifest defines. They get the checks that a kernel
// gets, but their faults end the run, since no kernel can be judged by them.
#ifndef ASSAY_VALIDATION_WORKER_OWN_CALLS_H
#define ASSAY_VALIDATION_WORKER_OWN_CALLS_H

#include "validation/worker/data_set.h"
#include "validation/worker/own_operator.h"

// The problem and the notes of the kernel whose check is under way.
typedef struct {
    Status status;
    char *message, *notes;
} Interlude;

// Calls of an operator's own functions go between these two.
Interlude interlude_begin(void);
void interlude_end(Interlude interlude);

// From now on, a fault is reported as "ORIGIN: on CASE, `what`: FAULT".
void own_blame(const OwnFunction *function, const Instance *instance, const char *what);

// Every suite has such cases, so larger ones are spared the runs that seldom find anything.
static inline bool is_small_case(const Instance *instance) {
    return instance->plan.bytes <= 1 << 18 && instance->plan.flops <= 1 << 20;
}

// Writes the set's outputs.
void own_call_reference(const OwnOperator *own, const Instance *instance, const DataSet *set);

// Lets its `draw` rewrite one of the tensors. It makes its own interlude.
void own_call_draw(const OwnOperator *own, const Value *values, const AssayTensor *tensors,
                   int input, int seed);

#endif
