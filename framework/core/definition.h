// An operator that a manifest defines, as the runner hands it to a worker. Its C functions follow
// it, each as a Binding with a shared object.
#ifndef ASSAY_CORE_DEFINITION_H
#define ASSAY_CORE_DEFINITION_H

#include "core/protocol.h"

enum { MAX_DIMENSIONS = 4, TYPE_VARIES = -1 };

// How far an output may lie from the reference's: the sum of the three, unless it is measured.
typedef struct {
    double ulp, abs, rel;
    int is_stated;
} StatedTolerance;

typedef struct {
    int type;                          // an AssayType, or TYPE_VARIES
    int type_param;                    // which gives a type that varies
    const char *shape[MAX_DIMENSIONS]; // expressions, fastest first; NULL stands for 1
    const char *constant;              // an expression, or NULL
    double *values;                    // of an input that is fixed
    size_t value_count;
    StatedTolerance tolerance; // of an output
} TensorRule;

typedef struct {
    AssayOperator op; // without its functions and offsets
    TensorRule tensors[ASSAY_MAX_TENSORS];
    const char *condition, *flops; // expressions, or NULL; the first is `requires`

    // The operator exists, and only its reference and its bound are new.
    int is_amendment;
} Definition;

// A definition's C functions. The `draw` of an input has that tensor's index.
enum {
    FUNCTION_REFERENCE = ASSAY_MAX_TENSORS,
    FUNCTION_NARROWED, // the reference, built with floats for its doubles
    FUNCTION_COUNT
};

// What the narrowed reference exports: how far, and in which pattern, it moves the results of the
// C library's mathematical functions.
#define NOISE_SYMBOL "assay_noise"
typedef struct {
    float size;
    uint32_t seed;
} Noise;

// Gives the case its tensors and its flops, or else a refusal. Returns whether it is valid.
bool definition_plan(const Definition *definition, const Value *values, Plan *plan);

// The operator as the `draw` of this input sees it: that is its output, and it has one more
// parameter, which is `seed`.
AssayOperator operator_for_drawing(const AssayOperator *op, int input);

// Reading allocates the `values`.
void wire_definition(Wire *wire, Definition *definition);

#endif
