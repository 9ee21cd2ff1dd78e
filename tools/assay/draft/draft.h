// A first manifest for a source: guesses where there are grounds for them, and TODO elsewhere. A
// guess on weak grounds gets a TODO too, which asks for it to be checked.
#ifndef ASSAY_TOOLS_DRAFT_DRAFT_H
#define ASSAY_TOOLS_DRAFT_DRAFT_H

#include "runner/manifest/unfinished.h"
#include "tools/assay/draft/signature.h"
#include "tools/assay/forms/tensor_forms.h"

#include <stdio.h>

typedef struct {
    TextList sources;
    TextList includes;
    const char *entry, *backend, *output; // these may all be NULL
    const char *op, *new_op;              //
} DraftRequest;

// Writes the manifest. Any fault ends the program.
void draft_manifest(const DraftRequest *request);

// The rest is shared by the files that guess.

// Each text lasts, and a list's items are expressions. NULL leaves a key out.
typedef struct {
    Signature signature;
    const char *hints; // the words of the entry's name, and their synonyms
    Texts sources, includes;

    const Operator *op; // NULL for a new one
    const char *op_name;
    TensorForms forms;
    Value settings[ASSAY_MAX_PARAMS];  // what the kernel is taken to assume
    unsigned passed[ASSAY_MAX_PARAMS]; // a bit for each part that it learns, and so need not assume
    int main_tensor;                   // whose sizes a plain `width` or `n` gives
    bool is_flat;                      // it takes that as one run of elements
    bool is_column_major;

    Texts defines; // "NAME: value"
    Texts global, conditions;
    const char *features, *local, *init, *values;
    const char *result; // the output that takes what the function returns
    Texts doubts;       // what has no key to stand in
} Draft;

// operator_guess.c

const char *hints_of(const char *entry);

// The operator that the entry is named for, or NULL.
const Operator *guess_operator(const char *hints);

// Takes the defaults, but for the choices that the entry is named for.
void guess_settings(Draft *draft);

// Adds to `conditions` that each parameter which is not passed has its setting.
void require_settings(Draft *draft);

// Whether a tensor has the trait under those settings.
bool draft_has_trait(const Draft *draft, int tensor, TensorTrait trait);

// tensor_guess.c

// From what is declared, what the body does, and the name.
Access guess_access(const Signature *signature, const Argument *argument);

// Whether that guess rests on the pointer itself, and not on what the others are.
bool is_access_sure(const Signature *signature, const Argument *argument);

// Returns whether every pointer has a tensor, and every tensor that must have one has a pointer.
bool guess_tensors(Draft *draft);

// Sets `init`, `values` and `doubts` for the tensors that have no pointer.
void explain_missing_tensors(Draft *draft);

// How an argument passes the tensor of this name.
const char *tensor_argument(const Argument *argument, const char *name);

// number_guess.c

// The pointer whose stride or offset a number is named as, and which of the two; or NULL.
const Argument *guess_layout_owner(const Signature *signature, const Argument *number,
                                   const char **part);

// Why that owner is in doubt, or NULL.
const char *layout_doubt(const Signature *signature, const Argument *number);

// For a number that has such an owner: "src.stride", times the element's size if it counts bytes.
const char *layout_argument(const Signature *signature, const Argument *number, const char *tensor,
                            AssayType type);

// The dimension that a name such as `cols` stands for, RANK for one such as `count`, or -1.
int dimension_named(const Argument *number);

// One of the tensor's sizes, or with RANK their product. It is noted as passed.
const char *pass_size(Draft *draft, int tensor, int dimension);

// The expression, cast if the backend does not convert it.
const char *number_argument(const Signature *signature, const Argument *number,
                            const char *expression, bool is_real);

void guess_numbers(Draft *draft);

// What is left: arguments that are not used, samplers, and advice for the others.
void guess_leftovers(Draft *draft);

// launch_guess.c

// `sizes` has an expression for the output along each dimension that work-items are numbered in.
void guess_launch(Draft *draft, const char *const *sizes);
void guess_launch_for_operator(Draft *draft);

// build_guess.c

void guess_build(Draft *draft);

// skeleton.c

// Writes a `new_operator` document that fits the signature, and binds the arguments to it.
void write_skeleton(FILE *file, Draft *draft);

// draft_text.c

// Plain if YAML would read it back as it is, and otherwise in quotes. It lasts.
const char *yaml_scalar(const char *text);

void write_kernel(FILE *file, const Draft *draft);

#endif
