// An element's error bound, from the reference's response. docs/new-operator.md derives it.
#ifndef ASSAY_VALIDATION_WORKER_MEASURED_BOUND_H
#define ASSAY_VALIDATION_WORKER_MEASURED_BOUND_H

#include "validation/worker/response.h"

// The bound is the sum of these.
typedef struct {
    double of_inputs;   // for a kernel whose formula or whose exp() differs
    double of_rounding; // for one that rounds at other places, or sums in another order
    double least;       // for the last few operations
} BoundParts;

// A bound that is wider than this share of the results lets F16's precision pass.
#define WIDEST_USEFUL_SHARE 0x1p-10

BoundParts measured_bound(const Response *response, const DataSet *set, int output, size_t element);

#endif
