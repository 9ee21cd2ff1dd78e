// The arithmetic of manifests and of a kernel's `supports`.
#ifndef ASSAY_CORE_EXPRESSION_H
#define ASSAY_CORE_EXPRESSION_H

#include "core/params.h"

// A whole number or a real one. Whole numbers divide as in C.
typedef struct {
    double value;
    bool is_real;
    bool known;     // false if it depends on a case, and the scope has none
    unsigned reads; // a bit for each parameter that it may depend on

    // For a value of 0: how many conditions of its `and`s are false, and what the first one reads.
    int unmet;
    unsigned blamed;
} Number;

typedef struct {
    const char *name, *text;
} Define;

// What names stand for. The names of the operator's choices, such as F32, are known too.
typedef struct {
    const AssayOperator *op;
    const Value *values;
    const AssayTensor *tensors; // in the operator's order
    const Define *defines;
    int define_count;
    unsigned unknown; // a bit for each parameter whose value is not to be used
} Scope;

// Returns NULL, or a message to be freed.
char *expression_evaluate(const char *text, const Scope *scope, Number *result);

// Finds every fault that does not depend on a case. The scope needs no values or tensors.
char *expression_check(const char *text, const Scope *scope);

#endif
