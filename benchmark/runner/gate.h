// Decides whether results show a regression.
#ifndef ASSAY_BENCHMARK_GATE_H
#define ASSAY_BENCHMARK_GATE_H

#include <jansson.h>

#define NO_THRESHOLD (-1.0)

// Reads each result's "slowdown", "baseline" and "unpaired", and the document's "departed". Adds a
// summary to its "notes", and each regression to its "errors". Returns the exit status.
int gate_judge(json_t *document, double percent);

// Gives the newer document those keys, from an older one that was saved.
void gate_pair_files(json_t *newer, const json_t *older);

#endif
