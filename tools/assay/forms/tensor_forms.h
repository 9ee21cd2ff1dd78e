// What an operator's tensors are like, as expressions in its parameters. They are found by trying
// its `define` on thousands of cases, so they cannot fall out of step with it.
#ifndef ASSAY_TOOLS_FORMS_TENSOR_FORMS_H
#define ASSAY_TOOLS_FORMS_TENSOR_FORMS_H

#include "tools/assay/forms/conditions.h"

enum { RANK = 4 };

typedef enum {
    TRAIT_PRESENT,
    TRAIT_CONSTANT,
    TRAIT_UNREAD,
    TRAIT_IN_PLACE,
    TRAIT_RIM,
    TRAIT_NHWC,
    TRAIT_COUNT
} TensorTrait;

// Each text is NULL if no expression was found for it.
typedef struct {
    char *type;
    char *sizes[RANK];             // width, height, channels and batches; see layout.h
    int rank;                      // without the last sizes that are always 1
    char *conditions[TRAIT_COUNT]; // ALWAYS, NEVER or another
} TensorForm;

typedef struct {
    char *name, *definition;
} NamedFormula;

typedef struct {
    TensorForm tensors[ASSAY_MAX_TENSORS];
    LIST_OF(NamedFormula) names; // that the sizes use
} TensorForms;

TensorForms tensor_forms_find(const Operator *op);
void tensor_forms_free(TensorForms *forms);

// Which of `sizes` is the tensor's dimension in memory, counting from the fastest.
int form_size_at(int dimension, bool is_nhwc);

#endif
