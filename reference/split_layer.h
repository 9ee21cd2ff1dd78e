// SplitLayer: each output takes the next run of the input's channels.
//
// Output i starts at channel Cut<i>, as with Caffe's slice points. A cut of 0 stands for
// i * C / Outputs, rounded down, which gives ACL's equal parts.
#ifndef ASSAY_REFERENCE_SPLIT_LAYER_H
#define ASSAY_REFERENCE_SPLIT_LAYER_H

#include <assay/layout.h>

enum { MAX_PARTS = 4 };

typedef struct {
    AssayShape shape; // logical
    int outputs;
    int cuts[MAX_PARTS]; // as given, so 0 stands for an equal part
    AssayType type;
    AssayLayout layout;
    AssayTensor src, dst[MAX_PARTS];
} SplitLayer;

// The first channel of an output, or with `part` past the last of them, the number of channels.
static inline int split_start(const SplitLayer *op, int part) {
    if (part < op->outputs && op->cuts[part] > 0)
        return op->cuts[part];
    return (int)((int64_t)op->shape.channels * part / op->outputs);
}

double split_layer_element(const void *args, int tensor, AssayPoint at);

#endif
