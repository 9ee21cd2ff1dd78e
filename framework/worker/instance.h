// An operator with the values of one case.
#ifndef ASSAY_WORKER_INSTANCE_H
#define ASSAY_WORKER_INSTANCE_H

#include "core/protocol.h"

// Each error model has a twin, so much further on, for devices that do not round to nearest.
enum { OTHER_ROUNDING = ASSAY_MAX_MODELS, MODEL_COUNT = 2 * ASSAY_MAX_MODELS };

typedef struct {
    const AssayOperator *op;
    Value values[ASSAY_MAX_PARAMS];
    int tensor_count;
    Plan plan;
    unsigned fixed_inputs; // a bit for each that holds the same values in every trial
} Instance;

// Asks the operator for the case's tensors. Returns false, with a refusal in the plan, if it has
// none.
bool instance_define(Instance *instance, const AssayOperator *op, const Value *values);

// The operator's struct with these tensors in it, to be freed.
void *instance_args(const Instance *instance, const AssayTensor *tensors);

bool instance_has(const Instance *instance, int tensor, AssayRole role);

static inline bool instance_is_fixed(const Instance *instance, int tensor) {
    return tensor >= 0 && instance->fixed_inputs >> tensor & 1;
}

// An output is a list, the counter of one, or plain.
bool instance_has_list(const Instance *instance, int tensor);
bool instance_has_plain_output(const Instance *instance, int tensor);

// The tensor that counts a list's entries, or -1.
int instance_counter(const Instance *instance, int tensor);

#endif
