// Error bounds that many operators share. docs/validation.md derives them.
#include "core/tensor.h"

#include <assay/operator.h>

#include <float.h>
#include <math.h>

double assay_sum_bound(AssayData data, double terms, double magnitude) {
    // Whole numbers below 2^24 are exact in F32, and so is every partial sum of them.
    if (data == ASSAY_DATA_INTEGERS && magnitude < 0x1p24)
        return 0;
    const double worst = terms * ASSAY_UNIT / (1 - fmin(terms * ASSAY_UNIT, 0.5));
    const double likely = 4 * sqrt(terms) * ASSAY_UNIT;
    return magnitude * (data == ASSAY_DATA_INDEPENDENT ? fmin(worst, likely) : worst);
}

// Half the distance between neighbouring values of the type, near `magnitude`.
static double rounding_error(AssayType type, double magnitude) {
    const AssayTypeInfo *info = &assay_types[type];
    if (!info->is_float)
        return info->unit;
    // Without its fraction, a double is the power of two at or below it.
    uint64_t bits;
    memcpy(&bits, &magnitude, sizeof bits);
    bits &= 0x7FFULL << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return (power > info->least_normal ? power : info->least_normal) * info->unit;
}

// Each rounding may be a whole ulp in place of a half, and so may the last.
double bound_for_any_rounding(AssayType type, double value, double bound) {
    const bool is_rounded =
        type == ASSAY_F32 && isfinite(value) && (bound > 0 || assay_round_to(type, value) != value);
    return 2 * bound + (is_rounded ? rounding_error(type, fabs(value)) : 0);
}

float bound_with_rounding(AssayType type, double value, double bound) {
    if (bound == 0 || bound == INFINITY)
        return (float)bound;
    // A bound that is not a number must not let everything pass.
    if (!isfinite(value) || !(bound > 0))
        return 0;
    const double sum = bound + rounding_error(type, fabs(value) + bound);
    // The next float up, so that the conversion takes nothing away.
    float rounded = sum < FLT_MAX / 2 ? (float)sum : FLT_MAX / 2;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits++;
    memcpy(&rounded, &bits, sizeof rounded);
    return rounded;
}
