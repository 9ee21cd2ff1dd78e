// The `new_operator` documents of manifests, which define operators from plain C.
#ifndef ASSAY_RUNNER_MANIFEST_NEW_OPERATOR_H
#define ASSAY_RUNNER_MANIFEST_NEW_OPERATOR_H

#include "core/definition.h"
#include "runner/manifest/manifest.h"

struct NewOperator {
    Definition definition;
    const Node *document;
    const char *folder;
    const Node *functions[FUNCTION_COUNT]; // as the document gives them; or NULL
    unsigned sizes;                        // a bit for each parameter that a shape reads
    bool is_measured;                      // the bound of some output may be
    bool is_loaded[MAX_MAIN_HOSTS];
};

// Puts the file's operators in the catalogue.
void new_operators_read(const char *path);

// Compiles the operator's functions for this host and hands them over, unless that has been done
// or no manifest defines the operator.
void new_operator_load(Operator *op, int host);

// The rest is shared by the files that read these documents.

void new_operator_read_params(NewOperator *defined);
void new_operator_read_tensors(NewOperator *defined);

// Needs the tensors. It also gives each size its least value.
void new_operator_read_axes(NewOperator *defined);

// Documents as of a dataset: the operator's own suites, and those that are made in their place.
const Node *new_operator_suites(const NewOperator *defined);

// Checks an expression of the parameters, and of the tensors so far. Returns its text.
const char *new_operator_expression(const NewOperator *defined, const Node *node, const char *key);

// The name of an operator, a parameter, a choice or a tensor.
const char *node_short_name(const Node *node, const char *what);

// An AssayType that a kernel can take, or -1.
int find_element_type(const char *name);

// A mapping with those pairs of `map` whose keys are among `keys`, and then with all of `more`,
// which may be NULL. It lasts.
Node *node_select(const Node *map, const char *keys, const Node *more);

#endif
