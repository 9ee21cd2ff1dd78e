// Finds the condition on an operator's parameters under which something holds.
#ifndef ASSAY_TOOLS_FORMS_CONDITIONS_H
#define ASSAY_TOOLS_FORMS_CONDITIONS_H

#include "tools/assay/forms/probes.h"

#define ALWAYS "true"
#define NEVER "false"

// An expression that is true for just those of the subset for which `holds` is, to be freed; or
// NULL if none is found. `holds` has an entry for each of all the probes.
char *condition_find(const Probes *probes, Subset subset, const bool *holds);

#endif
