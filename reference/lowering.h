// Helpers that lower a convolution to reference/matrix_products.h. The depth of the product is a
// run of channels for each tap.
#ifndef ASSAY_REFERENCE_LOWERING_H
#define ASSAY_REFERENCE_LOWERING_H

#include "reference/convolution_args.h"
#include "reference/matrix_products.h"

// The part of a stretch that lies in one run.
typedef struct {
    int number;       // the run's number, which is that of its tap
    int first, count; // the part, within the run
    int offset;       // where the part starts in the stretch
} Run;

// Steps through a stretch, from a zeroed `run`. Returns false at its end.
static inline bool next_run(Stretch stretch, int run_length, Run *run) {
    run->offset += run->count;
    run->number = (stretch.first + run->offset) / run_length;
    run->first = (stretch.first + run->offset) % run_length;
    run->count = assay_min(run_length - run->first, stretch.count - run->offset);
    return run->count > 0;
}

// Reads channels of the input from a logical point on, or zeros if that is in the padding.
static inline void read_channels(const WeightedLayer *layer, AssayPoint pixel, int count,
                                 double *factors) {
    if (layer_has_pixel(layer, pixel))
        read_factors(&layer->src, assay_stored_point(&layer->src, pixel),
                     assay_logical_steps(&layer->src).z, count, factors);
    else
        memset(factors, 0, (size_t)count * sizeof *factors);
}

#endif
