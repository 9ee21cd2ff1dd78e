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

// Each error depends on all of the block's pixels, so a block's are worked out together.
double hog_descriptor_bound(const void *args, const AssayElement *element) {
    static _Thread_local double errors[HOG_MAX_FEATURES];
    const HogDescriptor *op = args;
    const int count = hog_features(&op->hog);
    if (element->at.x % count == 0) {
        const AssayPoint place = {element->at.x / count, element->at.y};
        const HogFeatures block =
            hog_describe(&op->hog, &op->src, op->border, place, (AssayPair){1, 1}, true);
        memcpy(errors, block.errors, (size_t)count * sizeof *errors);
        hog_free(block);
    }
    return errors[element->at.x % count];
}
