// DepthConcatenateLayer: the channels of each input in turn.
//
// The output is as wide and as high as the widest and the highest input. A smaller one is centred
// in zeros, with any odd column or row of them after it. A quantised zero is `offset`.
#ifndef ASSAY_REFERENCE_DEPTH_CONCATENATE_LAYER_H
#define ASSAY_REFERENCE_DEPTH_CONCATENATE_LAYER_H

#include <assay/layout.h>

enum { MAX_JOINED = 4 };

typedef struct {
    int inputs;
    AssayShape shapes[MAX_JOINED]; // logical
    AssayType type;
    AssayLayout layout;
    int offset;
    AssayTensor src[MAX_JOINED], dst;
    AssayPoint origins[MAX_JOINED]; // the logical place of each input in the output
} DepthConcatenateLayer;

double depth_concatenate_layer_element(const void *args, int tensor, AssayPoint at);

#endif
