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
    uint64_t seed;
    AssayTensor tensors[ASSAY_MAX_TENSORS]; // dense; the outputs hold the rounded results
    Answer answers[ASSAY_MAX_TENSORS];
    ListAnswer lists[ASSAY_MAX_TENSORS]; // in place of the answers of a list and its counter
    unsigned known_models;               // a bit for each error model that has its answers
    AssayNanRule nan_rule;
    bool has_non_finite; // among the user's inputs

    double sample_after; // if the reference would take more seconds than this; 0 for never
    bool sampled;
} DataSet;

// A set with memory for every tensor of the case, and nothing in it yet.
DataSet *data_set_create(const Instance *instance, AssayData kind);

// Fills in the outputs and their bounds under one error model, unless that has been done.
void answers_compute(const Instance *instance, DataSet *set, int model);

// How much a detector's outputs hold that a kernel must find.
int64_t answers_count_findings(const Instance *instance, const DataSet *set);

size_t data_set_bytes(const DataSet *set);
void wire_data_set(Wire *wire, const Instance *instance, DataSet *set);
void data_set_free(DataSet *set);

#endif
