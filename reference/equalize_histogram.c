#include "reference/equalize_histogram.h"

#include "reference/histogram.h"

void equalize_histogram_reference(const void *args) {
    const EqualizeHistogram *op = args;
    double cdf[HISTOGRAM_LEVELS] = {0};
    histogram_tally(&op->src, cdf);
    double first = cdf[0];
    for (int level = 1; level < HISTOGRAM_LEVELS; level++) {
        cdf[level] += cdf[level - 1];
        first = first > 0 ? first : cdf[level];
    }
    const double brighter = cdf[UINT8_MAX] - first;
    for (int row = 0; row < assay_rows(op->shape); row++) {
        for (AssayPoint at = assay_row_start(op->shape, row); at.x < op->shape.width; at.x++) {
            const int level = (int)assay_get(&op->src, at);
            assay_set(&op->dst, at,
                      brighter > 0 ? UINT8_MAX * (cdf[level] - first) / brighter : level);
        }
    }
}

// The counts are exact. In F32, converting two of them costs 2u, the product u, and a GPU's
// division 2.5 ulps, or 5u. So only a value that close to a half may round either way.
double equalize_histogram_bound(const void *args, const AssayElement *element) {
    (void)args;
    return 8 * ASSAY_UNIT * element->value;
}
