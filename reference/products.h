// A sum of products, and how far a kernel's may stray from it. docs/validation.md derives the
// bounds.
#ifndef ASSAY_REFERENCE_PRODUCTS_H
#define ASSAY_REFERENCE_PRODUCTS_H

#include <assay/operator.h>

#include <math.h>

// The error models that every operator made of such sums has, and their numbers.
#define PRODUCT_MODELS "f16_sums tf32"
enum { MODEL_F16_SUMS = 1, MODEL_TF32, FIRST_OTHER_MODEL };

typedef struct {
    double sum, magnitude; // the sum of the terms, and that of their absolute values
    int terms;             // at least the number that are not zero; adding a zero is exact
    double bias;           // the size of a term that may be far larger than the others
} Products;

static inline void products_add(Products *products, double term) {
    products->sum += term;
    products->magnitude += fabs(term);
    products->terms += term != 0;
}

static inline void products_add_bias(Products *products, double bias) {
    products_add(products, bias);
    products->bias = fabs(bias);
}

double products_bound(Products products, AssayData data, int model);

#endif
