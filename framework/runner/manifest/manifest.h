// Manifests, which bind an unchanged function, GPU kernel or shader to an operator.
#ifndef ASSAY_RUNNER_MANIFEST_MANIFEST_H
#define ASSAY_RUNNER_MANIFEST_MANIFEST_H

#include "core/backend.h"
#include "runner/files/yaml_tree.h"
#include "runner/workers/catalogue.h"

struct Manifest {
    Binding binding;
    const Backend *backend;
    Language language; // the backend's, or C for a CUDA kernel whose steps are host code
    const Node *document;
    const AssayOperator *op;
    const char *folder;
    const char *variant; // as written; the binding's differs for a baseline
    const char *origin, *supports_origin;
    int host;
    const char *absence;
    const Node *code[MAX_BOUND_STEPS];      // for each step that is written in C
    bool has_types;                         // the binding has its `c_types`
    const int *tensor_types;                // see manifest_of_function(); NULL for a kernel
    const char *more_flags;                 // for the shell, after the manifest's own; or NULL
    const Node *step_maps[MAX_BOUND_STEPS]; // where each launch is written

    // Set by manifest_load().
    const char *compile_error;
    KernelBuild build;
    const char *compiler, *usual_flags;
    Texts commands;                       // that compile its sources
    const char *library;                  // that they make; or NULL
    Texts files_read;                     // unless it is a kernel
    uint64_t own_files, system_libraries; // fingerprints of what was read
};

#define NEW_OPERATOR "new_operator"

// It ends the variant of an older version, so that a worker can hold both.
#define OLDER_SUFFIX "~baseline"

// Reads and checks every kernel in the file, and passes over its operators. The array is to be
// freed; the manifests last.
Manifest **manifests_read(const char *path, bool is_baseline, int *count);

// C that is called as a CPU's kernel is, but is none, such as an operator's reference. `types` has
// each tensor's AssayType, or -1 if that varies. It lasts.
Manifest *manifest_of_function(const Node *map, const char *folder, const AssayOperator *op,
                               const int *types, int host);

// The same kernel with other values for the defines that it tunes. It lasts.
Manifest *manifest_retuned(const Manifest *manifest, const char *tuning);

// Compiles or gathers the source, and hands the kernel to its host. A retuned one that does not
// compile becomes absent, and so does one whose compiler is too old; any other has its
// `compile_error`.
void manifest_load(Manifest *manifest);

// Whether its steps are C++ that launches CUDA kernels itself.
static inline bool manifest_is_for_nvcc(const Manifest *manifest) {
    return manifest->language == LANGUAGE_C && manifest->backend->language == LANGUAGE_CUDA;
}

// The rest is shared by the files that read manifests.

// "file:line: key", with the line of the map if it lacks the key. They last.
const char *key_origin(const Node *map, const char *key);
const char *manifest_origin(const Manifest *manifest, const char *key);

// These end the program if the key is missing or empty, or if the node is not what they name.
const Node *demand_key(const Node *map, const char *key);
const char *node_identifier(const Node *node, const char *what);
int node_whole(const Node *node, const char *what, int least, int most);

// Whether a parameter or a define is spelled exactly so.
bool manifest_names_number(const Manifest *manifest, const char *name);

void manifest_add_define(Binding *binding, const Node *name, const Node *value);

// Checks an expression, and returns its text.
const char *manifest_expression(const Manifest *manifest, const Node *node, const char *key);

// Reads `values`, and adds the sizes that they imply to what the kernel requires.
void manifest_read_values(Manifest *manifest);

// Reads the keys that fill the binding's `row`, and `tolerance`.
void manifest_read_row(Manifest *manifest);

// Reads `keep`, `scratch`, `prepare` and `run`, or the one call that stands for them, and notes
// which parts of each layout they pass.
void manifest_read_steps(Manifest *manifest);

// The step is valid until the next is added.
BoundStep *manifest_add_step(Manifest *manifest, StepRole role, const Node *where);

// An index in the binding's `memories`, or -1.
int manifest_find_memory(const Manifest *manifest, const char *name);

// Reads one call or launch: its entry, its arguments and its sizes.
void manifest_read_call(Manifest *manifest, const Node *map, StepRole role);

// Reads `entry` and `args`.
void manifest_read_entry(const Manifest *manifest, const Node *map, BoundStep *step);

// The argument is valid as long as the step is.
BoundArg *manifest_add_argument(const Manifest *manifest, BoundStep *step, const Node *node,
                                const char *key);

// The keys of a call or launch, parted by spaces.
const char *call_keys(Language language);

// The entry of a call: a name in C, and in C++ also one such as "space::f<float, 8>".
const char *manifest_entry(const Manifest *manifest, const Node *node);

// A path that the manifest gives, as seen from here. It lasts.
const char *manifest_path(const Manifest *manifest, const Node *node, const char *key);

// The words of `flags`, to be freed.
Texts flag_words(const Node *flags);
Texts manifest_flag_words(const Manifest *manifest);

// Whether it is named as an object, an archive or a shared library is.
bool is_linker_input(const char *path);

// Those that -I names, as they are written.
void add_folders_of_flags(Texts *folders, const Node *flags);

// Those that an -I names which is passed on by -Wa or -Xassembler.
void add_folders_of_assembler(Texts *folders, const Node *flags);

// A file that goes into the kernel.
void manifest_note_file(Manifest *manifest, const char *path);

// `library` is its compiled code, or NULL.
KernelBuild manifest_describe_build(const Manifest *manifest, const char *library);

// Gives each launch of a GPU kernel its flags, and its sources as one text with the files
// that they include.
void manifest_gather_sources(Manifest *manifest);

// Reads a step that is written in C. `key` is for messages.
void manifest_read_code(Manifest *manifest, const Node *code, const char *key, StepRole role);
void manifest_check_code(const Node *code, const char *key);
bool manifest_has_code(const Manifest *manifest);

// On a CPU, the step that `entry` and `args` make; or NULL.
const BoundStep *manifest_one_call(const Manifest *manifest);

// What a name such as F32 or Border_CONSTANT stands for in that C, or -1.
int manifest_choice_number(const Manifest *manifest, const char *name);

// Sets the binding's `c_types`.
void manifest_find_types(Manifest *manifest);

// The name by which the compiler knows the manifest's file, to be freed.
char *manifest_file_for_compiler(const Node *node);

// The file of one item of `source`, which may be a map that gives it flags too.
const Node *source_file(const Node *item);

// Returns the path of a shared object, to be freed; or NULL, with a `compile_error` or an
// `absence`.
char *manifest_compile(Manifest *manifest);

// The same, by nvcc. Without that or a GPU it gives NULL, and the manifest has an `absence`.
char *manifest_compile_with_nvcc(Manifest *manifest);

#endif
