// One case in a worker: its data, and the reference's answers for them. Each is made when it is
// first needed, and then serves every kernel.
#ifndef ASSAY_VALIDATION_STUDY_H
#define ASSAY_VALIDATION_STUDY_H

#include "validation/worker/answers.h"
#include "validation/worker/fill.h"

typedef struct {
    Instance instance;
    uint64_t seed;
    AssayTensor given[ASSAY_MAX_TENSORS]; // the user's inputs, which stand in for FILL_RANDOM's
    DataSet *sets[FILL_COUNT];
} Study;

// The case that the runner last selected.
Study *study_current(void);

// For a very large case, this may discard any other set but FILL_RANDOM's.
const DataSet *study_data(Study *study, Fill fill);

// Inputs alone, with no answers. To be freed with data_set_free().
DataSet *study_make_inputs(const Study *study, Fill fill);

char *handle_select(Wire *request, Wire *reply);
char *handle_export(Wire *request, Wire *reply);
char *handle_import(Wire *request, Wire *reply);

#endif
