// Many valid cases of an operator, with the tensors that its `define` gives each.
#ifndef ASSAY_TOOLS_FORMS_PROBES_H
#define ASSAY_TOOLS_FORMS_PROBES_H

#include "results/values.h"
#include "runner/workers/catalogue.h"

typedef struct {
    Value values[ASSAY_MAX_PARAMS];
    Plan plan;
} Probed;

typedef struct {
    const AssayOperator *op;
    Probed *cases;
    int count;
} Probes;

// Some of the probes, by their places.
typedef LIST_OF(int) Subset;

// The same operator always gets the same ones. The caller frees `cases`.
Probes probes_gather(const Operator *op);

#endif
