// Shared by the files that generate the code through which a worker calls a manifest's steps.
#ifndef ASSAY_RUNNER_MANIFEST_GLUE_H
#define ASSAY_RUNNER_MANIFEST_GLUE_H

#include "runner/manifest/c_text.h"
#include "runner/manifest/compilation.h"

#include <stdio.h>

// A function whose calls the worker makes in a checked run, and holds to the calling convention.
typedef struct {
    const CFunction *function;

    // It is in assembly or an object, and the linker sends every call of it through a stub. Any
    // other is called through a pointer, by the steps alone.
    bool has_stub;
} Callee;

typedef struct {
    Compilation *work;
    const Manifest *manifest;

    // Set by glue_choose_includes().
    bool is_cxx;
    bool declares_entry;     // so the compiler can check `args`
    char *includes;          // the code's first lines
    char *own_library_names; // the C library's functions that it calls and a source has too
    bool needs_library;      // it uses others of those, or their macros
    bool needs_bool;
    bool entry_must_be_own; // the C library has one of that name, which was not asked for

    // From a first draft, once the preprocessor has been through it.
    Tokens tokens;
    CFunctions functions;
    const Token *first_step; // where the manifest's steps begin
    LIST_OF(Callee) callees;
} Glue;

#define OWN_LINES "#line 1 \"(generated)\"\n"

// glue.c

// Writes the code as the glue now stands to the cache.
Source glue_write_code(const Glue *glue);

// glue_includes.c

void glue_choose_includes(Glue *glue);

// glue_names.c

// Whether the C library or its mathematics has such a function.
bool is_library_function(const char *name);

// Whether assembly, an object or an archive of the manifest has the name in it.
bool foreign_code_names(const Compilation *work, const char *name);

// Notes what a name in the manifest's C means for the libraries. `is_defined` is by a C or C++
// source.
void glue_note_name(Glue *glue, const char *name, bool is_defined, bool is_entry);

// Declares the choices, and the functions of expressions, that a step uses.
void glue_put_extra_names(const Glue *glue, const char *code, FILE *out);

// glue_code.c

// Replaces what cannot stand between a #line's quotes, and returns the text.
char *make_quotable(char *text);

// Writes `text`, which has the lines of the node's own, so that a fault shows at the node's place.
// `ending` follows on its last line.
void glue_put_code(const Node *node, const char *text, const char *ending, FILE *out);

// Prototypes in a step move to the file's scope, where they can have C's linkage and be callees.
// Returns the rest of the code, to be freed. `out` may be NULL.
char *glue_hoist_prototypes(const Node *code, FILE *out);

// glue_callees.c

// It also adds to the linker's flags.
void glue_find_callees(Glue *glue);
void glue_put_callees(const Glue *glue, FILE *out);

// Statements for the start of a step. They open a block.
void glue_put_callee_pointers(const Glue *glue, FILE *out);

#endif
