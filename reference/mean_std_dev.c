#include "reference/mean_std_dev.h"

#include <float.h>
#include <math.h>

// The means of d, |d| and d^2, where d is an element's distance from a centre.
typedef struct {
    double plain, absolute, square;
} Means;

static Means means_about(const AssayTensor *src, double centre) {
    Means sums = {0};
    for (int row = 0; row < assay_rows(src->shape); row++) {
        for (AssayPoint at = assay_row_start(src->shape, row); at.x < src->shape.width; at.x++) {
            const double distance = assay_get(src, at) - centre;
            sums.plain += distance;
            sums.absolute += fabs(distance);
            sums.square += distance * distance;
        }
    }
    const double count = (double)assay_elements(src->shape);
    return (Means){sums.plain / count, sums.absolute / count, sums.square / count};
}

double mean_std_dev_element(const void *args, int tensor, AssayPoint at) {
    (void)at;
    const MeanStdDev *op = args;
    const double mean = means_about(&op->src, 0).plain;
    return tensor == MEAN_STD_DEV_MEAN ? mean : sqrt(means_about(&op->src, mean).square);
}

// The relative error of a sum that grows steadily, or of Welford's running mean. Once the sum's ulp
// is no longer small beside its terms, the roundings are biased. For squares, which cluster near 0,
// the fraction of terms that are lost entirely is about sqrt(count * u).
static double summing_error(double count, AssayData data) {
    const double worst = assay_sum_bound(ASSAY_DATA_ARBITRARY, count, 1);
    const double leaning = pow(count * ASSAY_UNIT, 1.5);
    const double likely = assay_sum_bound(ASSAY_DATA_INDEPENDENT, count, 1) + leaning;
    return data == ASSAY_DATA_ARBITRARY ? worst : fmin(worst, likely);
}

// Converting a long sum to F32 costs 2u, converting the count u, and a GPU's division 2.5 ulps.
static const double DIVIDING_ERROR = 8 * ASSAY_UNIT;

// Small integers of both signs add up exactly. Their running mean stays so near 0 that all of its
// roundings together come to about one rounding of a term.
static const double WHOLE_MEAN_ERROR = 8 * ASSAY_UNIT;

// A kernel may take one pass, as ACL's and OpenCV's do: the variance is the mean square less the
// squared mean. It inherits the errors of both, and 2u of the mean square for its own two steps.
// An error e in the variance moves the root by no more than sqrt(e), nor than e over the root.
// GLSL lets the root itself be off by 4.5 ulps, or 9u.
double mean_std_dev_bound(const void *args, const AssayElement *element) {
    const MeanStdDev *op = args;
    const Means means = means_about(&op->src, 0);
    const double count = (double)assay_elements(op->shape);
    const bool is_whole = op->type == ASSAY_U8 || element->data == ASSAY_DATA_INTEGERS;
    // Sums of U8 must be exact.
    const double summing = op->type == ASSAY_U8 ? 0 : summing_error(count, element->data);
    const double of_sum = is_whole ? fmin(summing, WHOLE_MEAN_ERROR) : summing;
    const double of_mean = (of_sum + DIVIDING_ERROR) * means.absolute;
    if (element->tensor == MEAN_STD_DEV_MEAN)
        return of_mean;
    if (count == 1 && is_whole)
        return 0; // nothing is rounded, so the deviation must be exactly 0
    const double of_variance = (summing + DIVIDING_ERROR + 2 * ASSAY_UNIT) * means.square +
                               of_mean * (2 * fabs(means.plain) + of_mean) + FLT_MIN;
    const double root = element->value;
    return of_variance / fmax(root, sqrt(of_variance)) + 9 * ASSAY_UNIT * root;
}
