// Shared by the files that turn a manifest's sources into a shared object.
#ifndef ASSAY_RUNNER_MANIFEST_COMPILATION_H
#define ASSAY_RUNNER_MANIFEST_COMPILATION_H

#include "runner/manifest/manifest.h"

enum { MAX_COMPILED_BYTES = 1 << 30 }; // of one file

typedef enum {
    SOURCE_C,
    SOURCE_CXX,
    SOURCE_HEADER,
    SOURCE_ASSEMBLY,
    SOURCE_MACRO_ASSEMBLY, // it goes through C's preprocessor
    SOURCE_NASM,
    SOURCE_LINKED, // only the linker reads it
} SourceKind;

typedef struct {
    char *path; // a full one
    SourceKind kind;
    bool is_cxx;
    char *own_flags;         // for the shell, after those of all sources; or NULL
    const Node *given_flags; // those of them that the manifest gives, or NULL
    size_t size;             // of `text`
    char *text;       // what the compiler proper, the assembler or the linker is given; or NULL
    Texts files_read; // to make that
    bool is_in_glue;  // the generated code includes it, so it needs no object of its own
} Source;

typedef struct {
    Manifest *manifest;
    char *shell;    // a command that enters the manifest's folder
    char *compiler; // a command

    // For the shell. Those for C and C++ differ in the standard, and lack the files that are
    // inputs.
    char *c_flags, *cxx_flags, *nasm_flags, *link_flags;

    LIST_OF(Source) sources;
    bool has_cxx;
    char *draft;     // the start of the names of this run's own files in the cache
    uint64_t recipe; // of all that is the same for each object
} Compilation;

// toolchain.c

// The command that a variable such as CC holds, or else the usual one.
const char *tool_from_environment(const char *variable, const char *usual);

// Chooses the compiler and its flags. Sources that the flags name are added to the others.
void toolchain_open(Compilation *work);

// Only sets `shell` and `draft`, for a compiler of another kind.
void toolchain_enter_folder(Compilation *work);

void toolchain_close(Compilation *work);

// Runs a shell command in the manifest's folder, unless there is a `compile_error` already. Returns
// what it printed, to be freed; or NULL, with that error set.
char *toolchain_run(const Compilation *work, const char *format, ...) ASSAY_PRINTF(2);

// Shows the warnings that toolchain_run() has returned, and frees them.
void toolchain_warn(const Compilation *work, char *warnings);

// The manifest's paths are relative to its folder. To be freed; or NULL if there is no such file.
char *toolchain_full_path(const Compilation *work, const char *path);

// compile_errors.c

// The few lines of a compiler's output that matter, to be freed.
char *diagnostics_shorten(const char *output);

// The same, after the place in the manifest that is to blame. It lasts.
const char *diagnostics_explain(const Manifest *manifest, const char *output);

// old_compiler.c

// If the `compile_error` comes of the compiler's age, it gives way to an `absence` that says so.
void excuse_old_compiler(const Compilation *work);

// objects.c

// Returns false, and adds nothing, for a file of an unknown kind.
bool source_add(Compilation *work, const char *path);
char *source_suffixes(void); // to be freed

// Sets its `text` and its `files_read`. A source for NASM gives way to its object.
void source_expand(const Compilation *work, Source *source);
void source_free(Source *source);

// Adds the source's command to those of the manifest, for the user to see.
void source_note_command(const Compilation *work, const Source *source);

// Returns the path of the source's object, to be freed.
char *source_object(const Compilation *work, const Source *source);

// Generated code, written to the cache.
Source source_from_text(const char *text, bool is_cxx);

// Notes each file in a list that a tool has written for make, deletes that, and returns the paths.
Texts note_files_read(const Compilation *work, const char *rules);

// Moves a finished file into the cache, and returns its path there, to be freed.
char *cache_keep(const char *draft, uint64_t key, const char *suffix);

// glue.c

// Generates the code through which a worker calls the manifest's steps. It comes expanded.
Source glue_write(Compilation *work);

#endif
