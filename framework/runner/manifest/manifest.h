// Manifests, which bind an unchanged function, OpenCL kernel or GLES shader to an operator.
#ifndef ASSAY_RUNNER_MANIFEST_MANIFEST_H
#define ASSAY_RUNNER_MANIFEST_MANIFEST_H

#include "core/backend.h"
#include "runner/files/yaml_tree.h"
#include "runner/workers/catalogue.h"

struct Manifest {
    Binding binding;
    BoundStep step; // the binding's only one
    const Backend *backend;
    const Node *document;
    const AssayOperator *op;
    const char *folder;
    const char *variant; // as written; the binding's differs for a baseline
    const char *origin, *supports_origin;
    int host;
    const char *absence;

    // Set by manifest_load().
    const char *compile_error;
    KernelBuild build;
    const char *compiler, *usual_flags;
    uint64_t own_files, system_libraries; // fingerprints of what was read
};

// Reads and checks every kernel in the file. The array is to be freed; the manifests last.
Manifest **manifests_read(const char *path, bool is_baseline, int *count);

// The same kernel with other values for the defines that it tunes. It lasts.
Manifest *manifest_retuned(const Manifest *manifest, const char *tuning);

// Compiles or gathers the source, and hands the kernel to its host. A retuned one that does not
// compile becomes absent; any other has its `compile_error`.
void manifest_load(Manifest *manifest);

// The rest is shared by the files that read manifests.

// "file:line: key"
const char *manifest_origin(const Manifest *manifest, const char *key);

// Checks an expression, and returns its text.
const char *manifest_expression(const Manifest *manifest, const Node *node, const char *key);

// Reads `args`, or `buffers` and `uniforms`, and notes which parts of each layout they pass.
void manifest_read_arguments(Manifest *manifest);

// A path that the manifest gives, as seen from here. It lasts.
const char *manifest_path(const Manifest *manifest, const Node *node, const char *key);

// The words of `flags`, to be freed.
Texts manifest_flag_words(const Manifest *manifest);

// A file that goes into the kernel.
void manifest_note_file(Manifest *manifest, const char *path);

// `library` is its compiled code, or NULL.
KernelBuild manifest_describe_build(const Manifest *manifest, const char *library);

// The sources of a CL or GLES kernel as one text, with the files that they include.
const char *manifest_gather_source(Manifest *manifest);

// Returns the path of a shared object, to be freed, and may change the binding's entry. Returns
// NULL if there is a `compile_error`.
char *manifest_compile(Manifest *manifest);

bool text_declares(const char *text, const char *function);

// C for a function that calls the entry from inside its source, to be freed. So the compiler checks
// the arguments against the prototype and converts them, and a static function can be reached.
#define ADAPTER "assay_adapter"
char *manifest_adapter(const Manifest *manifest);

#endif
