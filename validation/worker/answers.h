// What the reference makes of one set of inputs, and how far a kernel may stray from that.
#ifndef ASSAY_VALIDATION_ANSWERS_H
#define ASSAY_VALIDATION_ANSWERS_H

#include "validation/worker/list_answer.h"

typedef struct {
    size_t count;      // of the elements that are checked
    uint32_t *indices; // which those are, in dense order; NULL for all
    double *values;    // NULL if no model has bounds
    // For each error model, with the final rounding. An element whose bound is 0, or absent, must
    // equal the rounded result.
    float *bounds[ASSAY_MAX_MODELS];
} Answer;

typedef struct {
    AssayData kind;
    AssayTensor tensors[ASSAY_MAX_TENSORS]; // dense; the outputs hold the rounded results
    Answer answers[ASSAY_MAX_TENSORS];
    ListAnswer lists[ASSAY_MAX_TENSORS]; // in place of the answers of a list and its counter
    bool sampled;
    unsigned unused_models; // a bit for each error model that needs no bounds
} DataSet;

// Fills in the outputs: for a sample, if all would take more than `seconds`.
void answers_compute(const Instance *instance, DataSet *set, double seconds, uint64_t seed);

// How much a detector's outputs hold that a kernel must find.
int64_t answers_count_findings(const Instance *instance, const DataSet *set);

void wire_data_set(Wire *wire, const Instance *instance, DataSet *set);
void data_set_free(DataSet *set);

#endif
