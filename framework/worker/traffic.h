// How many bytes an operator must touch in one case.
#ifndef ASSAY_WORKER_TRAFFIC_H
#define ASSAY_WORKER_TRAFFIC_H

#include <assay/operator.h>

// Counts the input elements that the outputs depend on, and the output elements that are defined.
// An output in place counts only as its input. A list's entries, which only the reference can
// count, are left out.
double traffic_of(const AssayOperator *op, const void *args);

#endif
