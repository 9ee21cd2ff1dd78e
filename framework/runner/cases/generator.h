// Generators of parameter values. Each knows its length and can make any one of its items, so
// cases are never all held at once.
#ifndef ASSAY_RUNNER_CASES_GENERATOR_H
#define ASSAY_RUNNER_CASES_GENERATOR_H

#include "core/params.h"

enum { MAX_SUITE_CASES = 100000000 };

typedef enum {
    GENERATE_VALUE,
    GENERATE_RANGE,
    GENERATE_SAME, // the value of another parameter
    GENERATE_PRODUCT,
    GENERATE_CONCAT,
    GENERATE_ZIP,
} GeneratorKind;

enum { WHOLE_VALUE = -1 };

typedef struct {
    double from, to, step;
    bool multiplies;
} Range;

typedef struct Generator Generator;
struct Generator {
    GeneratorKind kind;
    int64_t count; // past MAX_SUITE_CASES it stops growing
    int param;
    int part; // of a shape, a pair or a padding; or WHOLE_VALUE
    Value value;
    Range range;
    int source; // the parameter that GENERATE_SAME follows
    const Generator **children;
    int64_t *ends; // of each child of a concatenation
    int child_count;
    bool has_range; // here or below
};

// Generators last as long as the program.
Generator *generator_new(GeneratorKind kind, int param, int part);
void generator_add(Generator *parent, const Generator *child);

// These return NULL and set `error`, which is to be freed, for a value that the parameter refuses.
Generator *generator_value(const AssayOperator *op, int param, int part, const char *text,
                           char **error);
Generator *generator_range(const AssayOperator *op, int param, int part, Range range, char **error);

typedef struct {
    Value values[ASSAY_MAX_PARAMS];
    unsigned given; // a bit for each parameter that the generator set
} Choice;

// Sets the values of one item, and leaves the other parameters alone.
void generator_item(const Generator *generator, const AssayOperator *op, int64_t index,
                    Choice *choice);

#endif
