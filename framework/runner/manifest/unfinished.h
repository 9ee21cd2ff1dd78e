// The mark that `assay new --manifest` leaves for what it could not guess.
#ifndef ASSAY_RUNNER_MANIFEST_UNFINISHED_H
#define ASSAY_RUNNER_MANIFEST_UNFINISHED_H

#include "runner/files/yaml_tree.h"

#define UNFINISHED "TODO"

// "line 7" or "lines 7, 9 and 12", for the keys and values that are the mark. To be freed; or NULL.
char *unfinished_lines(const Node *documents);

// Ends the program if there are any.
void unfinished_refuse(const Node *documents);

#endif
