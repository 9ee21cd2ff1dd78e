// Finds where a measured bound cannot be trusted.
#ifndef ASSAY_VALIDATION_WORKER_DOUBTS_H
#define ASSAY_VALIDATION_WORKER_DOUBTS_H

#include "validation/worker/response.h"

// Both give the reason, to be freed; or NULL.

// Many bounds of an output are too wide to tell right from wrong.
char *find_vagueness(const Instance *instance, const DataSet *set, const Response *response);

// A result jumps, so a right kernel may land on either side.
char *find_jump(const OwnOperator *own, const Instance *instance, const DataSet *set,
                const Response *response);

#endif
