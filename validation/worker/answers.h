// Makes data sets, and computes their answers.
#ifndef ASSAY_VALIDATION_ANSWERS_H
#define ASSAY_VALIDATION_ANSWERS_H

#include "validation/worker/data_set.h"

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
