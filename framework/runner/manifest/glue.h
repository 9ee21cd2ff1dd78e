// Shared by the files that generate the code through which a worker calls a manifest's steps.
#ifndef ASSAY_RUNNER_MANIFEST_GLUE_H
#define ASSAY_RUNNER_MANIFEST_GLUE_H

#include "runner/manifest/c_text.h"
#include "runner/manifest/compilation.h"

#include <stdio.h>

typedef struct {
    Compilation *work;
    const Manifest *manifest;
    bool is_cxx;
    bool declares_entry; // so the compiler can check `args`
    char *includes;      // the code's first lines

    // From a first draft, once the preprocessor has been through it.
    Tokens tokens;
    CFunctions functions;
    const Token *first_step; // where the manifest's steps begin
    LIST_OF(const CFunction *) callees;
} Glue;

// Chooses the sources that the code includes, and sets the first three of its own members.
void glue_choose_includes(Glue *glue);

// A callee is a function that the manifest's C calls, and that is compiled as if in a file of its
// own. In a checked run the worker makes those calls, and holds each to the calling convention.
void glue_find_callees(Glue *glue);
void glue_put_callees(const Glue *glue, FILE *out);

// Statements for the start of a step, which open a block in which each callee's name is a pointer.
void glue_put_callee_pointers(const Glue *glue, FILE *out);

#endif
