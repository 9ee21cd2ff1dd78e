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

// The error of a mean whose terms average `size` in magnitude. Sums of U8 must be exact. Converting
// a long sum to F32 costs 2u, converting the count u, and a GPU's division 2.5 ulps, or 5u.
static double mean_error(const MeanStdDev *op, AssayData data, double size) {
    const double count = (double)assay_elements(op->shape);
    const double summing = op->type == ASSAY_U8 ? 0 : assay_sum_bound(data, count, count * size);
    return summing / count + 8 * ASSAY_UNIT * size;
}

// A kernel may take one pass, as ACL's and OpenCV's do: the variance is the mean square less the
// squared mean. It inherits the errors of both, and 2u of the mean square for its own two steps.
// An error e in the variance moves the root by no more than sqrt(e), nor than e over the root.
// GLSL lets the root itself be off by 4.5 ulps, or 9u.
double mean_std_dev_bound(const void *args, const AssayElement *element) {
    const MeanStdDev *op = args;
    const Means means = means_about(&op->src, 0);
    const double of_mean = mean_error(op, element->data, means.absolute);
    if (element->tensor == MEAN_STD_DEV_MEAN)
        return of_mean;
    if (assay_elements(op->shape) == 1)
        return 0; // nothing is summed, so there is no excuse for a deviation
    const double of_variance = mean_error(op, element->data, means.square) +
                               of_mean * (2 * fabs(means.plain) + of_mean) +
                               2 * ASSAY_UNIT * means.square + FLT_MIN;
    const double root = element->value;
    return of_variance / fmax(root, sqrt(of_variance)) + 9 * ASSAY_UNIT * root;
}
