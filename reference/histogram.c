#include "reference/histogram.h"

void histogram_tally(const AssayTensor *image, double counts[HISTOGRAM_LEVELS]) {
    for (int row = 0; row < assay_rows(image->shape); row++)
        for (AssayPoint at = assay_row_start(image->shape, row); at.x < image->shape.width; at.x++)
            counts[(int)assay_get(image, at)]++;
}

void histogram_reference(const void *args) {
    const Histogram *op = args;
    double counts[HISTOGRAM_LEVELS] = {0};
    histogram_tally(&op->src, counts);
    double bins[HISTOGRAM_LEVELS] = {0};
    for (int level = 0; level < HISTOGRAM_LEVELS; level++)
        if (level >= op->offset && level < op->offset + op->range)
            bins[(level - op->offset) * op->bins / op->range] += counts[level];
    for (AssayPoint at = {0}; at.x < op->bins; at.x++)
        assay_set(&op->dst, at, bins[at.x]);
}
