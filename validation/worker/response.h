// How each real output of a reference responds to rounding, on one set of data.
#ifndef ASSAY_VALIDATION_WORKER_RESPONSE_H
#define ASSAY_VALIDATION_WORKER_RESPONSE_H

#include "validation/worker/probe.h"

typedef struct {
    // These have a number for each element, or NaN where the probes gave no finite result.
    float *spread; // between rounding all operations up and rounding them all down
    float *shift;  // the most that it moved when the inputs did

    double spread_per_shift; // over all elements

    // The element that moved the most, and what moved it.
    size_t touchiest;
    Disturbance worst;
} OutputResponse;

typedef struct {
    OutputResponse outputs[ASSAY_MAX_TENSORS]; // empty unless the output's bound is measured
    double step;                               // by which the inputs moved for `shift`
    double terms;                              // in one result's sum, at a guess; zeros are none
    double row_terms; // on stress data, in a sum that a row's results share, as in a softmax
} Response;

// The set's outputs must hold the reference's results.
Response response_measure(const OwnOperator *own, const Instance *instance, const DataSet *set);
void response_free(Response *response);

// The distance from a number of the type to the next.
double ulp_of(AssayType type, double value);

#endif
