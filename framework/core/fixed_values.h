// The numbers that a kernel has built in, in place of some of its operator's inputs.
#ifndef ASSAY_CORE_FIXED_VALUES_H
#define ASSAY_CORE_FIXED_VALUES_H

#include "core/wire.h"

#include <assay/operator.h>

typedef struct {
    double *numbers;    // in the order of memory; NULL for an input that is free
    size_t count;       //
    bool fills;         // its one number goes into every element
    const char *origin; // "file:line: values", for messages
} FixedInput;

typedef struct {
    FixedInput inputs[ASSAY_MAX_TENSORS]; // in the operator's order
    uint64_t hash;                        // of the numbers and their tensors
    const char *summary;                  // "mask is [1, 2, 1]", for results
} FixedValues;

static inline double fixed_input_at(const FixedInput *input, size_t index) {
    return input->numbers[input->fills ? 0 : index];
}

// NULL stands for no fixed values, and gives 0.
static inline uint64_t fixed_values_hash(const FixedValues *values) {
    return values ? values->hash : 0;
}

// Reading allocates the numbers, which the caller frees.
void wire_fixed_input(Wire *wire, FixedInput *input);

#endif
