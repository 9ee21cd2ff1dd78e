// Error bounds that many operators share. docs/validation.md derives them.
#include <assay/operator.h>

#include <math.h>

double assay_sum_bound(AssayData data, double terms, double magnitude) {
    // Whole numbers below 2^24 are exact in F32, and so is every partial sum of them.
    if (data == ASSAY_DATA_INTEGERS && magnitude < 0x1p24)
        return 0;
    const double worst = terms * ASSAY_UNIT / (1 - fmin(terms * ASSAY_UNIT, 0.5));
    const double likely = 4 * sqrt(terms) * ASSAY_UNIT;
    return magnitude * (data == ASSAY_DATA_INDEPENDENT ? fmin(worst, likely) : worst);
}
