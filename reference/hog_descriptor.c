#include "reference/hog_descriptor.h"

void hog_descriptor_reference(const void *args) {
    const HogDescriptor *op = args;
    const HogFeatures features = hog_describe(&op->hog, &op->src, op->border, (AssayPoint){0},
                                              hog_blocks(&op->hog, op->shape), false);
    const double *next = features.values;
    for (AssayPoint at = {0}; at.y < op->dst.shape.height; at.y++)
        for (at.x = 0; at.x < op->dst.shape.width; at.x++)
            assay_set(&op->dst, at, *next++);
    hog_free(features);
}

typedef struct {
    const HogDescriptor *op;
    const AssayResults *results;
} Job;

// Each error depends on all of a block's pixels, and neighbouring blocks share their cells.
static void put_row(const void *context, int64_t row) {
    const Job *job = context;
    const HogDescriptor *op = job->op;
    const AssayPair blocks = {hog_blocks(&op->hog, op->shape).width, 1};
    const HogFeatures features =
        hog_describe(&op->hog, &op->src, op->border, (AssayPoint){0, (int)row}, blocks, true);
    for (AssayPoint at = {0, (int)row}; at.x < op->dst.shape.width; at.x++)
        job->results->put(job->results, at, features.values[at.x], features.errors[at.x]);
    hog_free(features);
}

void hog_descriptor_all_elements(const void *args, const AssayResults *results) {
    const HogDescriptor *op = args;
    results->share(op->dst.shape.height, put_row, &(Job){op, results});
}
