// What the reference makes of one set of inputs, and how far a kernel may stray from that.
#ifndef ASSAY_VALIDATION_ANSWERS_H
#define ASSAY_VALIDATION_ANSWERS_H

#include "worker/instance.h"

typedef struct {
    size_t count;      // of the elements that are checked
    uint32_t *indices; // which those are, in dense order; NULL for all
    // Both are NULL when each element must equal the rounded result. So must one whose bound is 0.
    double *values;
    float *bounds; // with the final rounding
} Answer;

typedef struct {
    AssayData kind;
    AssayTensor tensors[ASSAY_MAX_TENSORS]; // dense; the outputs hold the rounded results
    Answer answers[ASSAY_MAX_TENSORS];
    bool sampled;
} DataSet;

// Fills in the outputs: for a sample, if all would take more than `seconds`.
void answers_compute(const Instance *instance, DataSet *set, double seconds, uint64_t seed);

void wire_data_set(Wire *wire, const Instance *instance, DataSet *set);
void data_set_free(DataSet *set);

#endif
