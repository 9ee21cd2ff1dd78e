// The answers of an operator that a manifest defines.
#ifndef ASSAY_VALIDATION_WORKER_OWN_ANSWERS_H
#define ASSAY_VALIDATION_WORKER_OWN_ANSWERS_H

#include "validation/worker/data_set.h"
#include "validation/worker/own_operator.h"

// Fills in the set's outputs and their bounds, which are the same under every error model.
void own_answers_compute(const OwnOperator *own, const Instance *instance, DataSet *set, int model);

#endif
