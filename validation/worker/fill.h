// The data that inputs are filled with.
#ifndef ASSAY_VALIDATION_FILL_H
#define ASSAY_VALIDATION_FILL_H

#include "worker/instance.h"

typedef enum {
    FILL_INTEGERS,
    FILL_RANDOM,
    // In these two, constant inputs stay as in FILL_RANDOM.
    FILL_RETOUCHED, // the same data, but for a few elements
    FILL_SECOND,    // random again
    // The rest are for stress.
    FILL_HIGHEST,
    FILL_LOWEST,
    FILL_ALTERNATING,
    FILL_SAME_SIGN,
    FILL_EXTREMES,
    FILL_NEGATIVE,
    FILL_TIES,
    FILL_SPECIAL,
    FILL_SPARSE, // small integers, with zeros singly and in runs
    // These give the first input a pattern, and the others random data.
    FILL_ZEROS,
    FILL_SPIKES,         // so few values among zeros that every sum is in effect a short one
    FILL_OUTLIERS_LAST,  // small values with an outlier in each line, the greatest at the very end
    FILL_OUTLIERS_FIRST, // the same, from the other end
    FILL_MASKED,         // as FILL_SPARSE, with minus infinity for zero
    FILL_MOSTLY_MASKED,  // as FILL_SPIKES, likewise
    FILL_NAN,            // a few among random values
    // The operator's `stresses`. A fill's number seeds its data, so new ones go last.
    FILL_OWN,
    FILL_COUNT = FILL_OWN + ASSAY_MAX_STRESSES
} Fill;

// Whether it starts from ordinary data, which a fixture may draw for itself.
static inline bool fill_is_ordinary(Fill fill) {
    return fill < FILL_HIGHEST || fill == FILL_TIES || fill >= FILL_OWN;
}

// NULL unless the fill is one that the operator brings.
const AssayStress *fill_stress(const AssayOperator *op, Fill fill);

// Whether only what the fixture draws is valid for an input.
bool fill_needs_drawing(const Instance *instance, int index);

bool fill_applies(const Instance *instance, Fill fill);

// The values that an input may hold: its domain, or all of its type if the operator states none.
void fill_limits(const Instance *instance, int index, double *lowest, double *highest);

// What one input gets in a set of data of that kind.
Fill fill_for_input(const Instance *instance, int index, Fill fill);

AssayData fill_data_kind(Fill fill);

// Whether a dense input is as ASSAY_DATA_INTEGERS promises.
bool keeps_sums_exact(const AssayTensor *input);

// For messages, as in "with extreme inputs".
const char *fill_context(const AssayOperator *op, Fill fill);

// Fills a dense tensor. What it gets depends only on the arguments.
void fill_input(const Instance *instance, int index, const AssayTensor *tensor, Fill fill,
                uint64_t seed);

#endif
