// Operators that manifests define.
#ifndef ASSAY_VALIDATION_WORKER_OWN_OPERATOR_H
#define ASSAY_VALIDATION_WORKER_OWN_OPERATOR_H

#include "core/definition.h"
#include "worker/kernel.h"

typedef struct {
    Kernel kernel;
    char *origin; // "file:line: key"; NULL if the operator has no such function
} OwnFunction;

typedef struct {
    Definition definition;
    const AssayOperator *op; // as it is registered
    OwnFunction functions[FUNCTION_COUNT];
} OwnOperator;

// NULL for an operator that no manifest defines or amends.
const OwnOperator *own_operator_of(const AssayOperator *op);

char *handle_define(Wire *request, Wire *reply);
char *handle_define_function(Wire *request, Wire *reply);

#endif
