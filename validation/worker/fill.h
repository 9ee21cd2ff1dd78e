// The data that inputs are filled with.
#ifndef ASSAY_VALIDATION_FILL_H
#define ASSAY_VALIDATION_FILL_H

#include "worker/instance.h"

typedef enum {
    FILL_INTEGERS,
    FILL_RANDOM,
    FILL_SECOND, // random again, but constant inputs stay as in FILL_RANDOM
    FILL_LATER,  // the same, for after timing
    // The rest are for stress.
    FILL_HIGHEST,
    FILL_LOWEST,
    FILL_ALTERNATING,
    FILL_SAME_SIGN,
    FILL_EXTREMES,
    FILL_NEGATIVE,
    FILL_TIES,
    FILL_SPECIAL,
    FILL_COUNT
} Fill;

// Whether it starts from ordinary data, which a fixture may draw for itself.
static inline bool fill_is_ordinary(Fill fill) {
    return fill < FILL_HIGHEST || fill == FILL_TIES;
}

bool fill_applies(const Instance *instance, Fill fill);

AssayData fill_data_kind(Fill fill);

// Fills a dense tensor. What it gets depends only on the arguments.
void fill_input(const Instance *instance, int index, const AssayTensor *tensor, Fill fill,
                uint64_t seed);

#endif
