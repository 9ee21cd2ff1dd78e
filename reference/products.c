#include "reference/products.h"

#include <float.h>

static const double F16_UNIT = 0x1p-11, F16_LEAST_NORMAL = 0x1p-14, F16_HIGHEST = 65504;

// Each term may also underflow, and be flushed to 0.
static double f32_bound(Products products, AssayData data) {
    const double rounding = assay_sum_bound(data, products.terms, products.magnitude);
    return rounding > 0 ? rounding + products.terms * (double)FLT_MIN : rounding;
}

// TF32 may truncate each factor to 10 fraction bits. Tensor cores also truncate their sums, so
// those errors are twice as large as roundings, and need not cancel.
static double tf32_bound(Products products, AssayData data) {
    if (f32_bound(products, data) == 0)
        return 0;
    const double factors = (4 + 4 * F16_UNIT) * F16_UNIT * products.magnitude;
    return factors + 2 * f32_bound(products, ASSAY_DATA_ARBITRARY);
}

// Partial sums of random terms are a random walk. They stray from the straight line between 0 and
// the total by about sqrt(terms) times the mean term, and `deviations` says how many such distances
// to allow.
static double largest_partial_sum(Products products, double deviations) {
    const double wander = deviations * products.magnitude / sqrt(products.terms);
    return fmin(products.magnitude, wander + fabs(products.sum) + products.bias);
}

// Both factors, their product and each partial sum may be rounded to F16, or flushed to 0.
static double f16_sums_bound(Products products, AssayData data) {
    if (products.terms == 0 ||
        (data == ASSAY_DATA_INTEGERS && largest_partial_sum(products, 6) <= 1 / F16_UNIT))
        return 0;
    const bool is_random = data != ASSAY_DATA_ARBITRARY;
    if ((is_random ? largest_partial_sum(products, 6) : products.magnitude) > F16_HIGHEST)
        return INFINITY;
    const double worst = products.terms * products.magnitude;
    const double likely = 4 * sqrt(products.terms) * largest_partial_sum(products, 2);
    const double flushes =
        is_random ? fmin(products.terms, 4 * sqrt(products.terms)) : products.terms;
    return F16_UNIT * (3 * products.magnitude + (is_random ? fmin(worst, likely) : worst)) +
           3 * flushes * F16_LEAST_NORMAL;
}

double products_bound(Products products, AssayData data, int model) {
    if (model == MODEL_F16_SUMS)
        return f16_sums_bound(products, data);
    return model == MODEL_TF32 ? tf32_bound(products, data) : f32_bound(products, data);
}
