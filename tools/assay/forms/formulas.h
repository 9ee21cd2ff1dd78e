// Finds a formula in an operator's parameters that gives a size in every case that was probed.
#ifndef ASSAY_TOOLS_FORMS_FORMULAS_H
#define ASSAY_TOOLS_FORMS_FORMULAS_H

#include "tools/assay/forms/probes.h"

// What formulas are made of: a whole number among the parameters, or one of the operator's own
// `size_formulas`.
typedef struct {
    char *text;
    char *definition; // if `text` is a name that the operator gives to a formula; or NULL
    int64_t *values;  // in each probe
} Quantity;

typedef LIST_OF(Quantity) Quantities;

Quantities quantities_of(const Probes *probes);
void quantities_free(Quantities *quantities);

// An expression to be freed, or NULL. `sizes` has an entry for each of all the probes.
char *formula_find(Quantities quantities, Subset subset, const int64_t *sizes);

#endif
