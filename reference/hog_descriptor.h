// HOGDescriptor: the features of every block that fits in a U8 image of one plane, as hog.h defines
// them. dst is F32, with a row for each row of blocks, in which each block's features lie together.
//
// With an undefined border, a block that touches the image's edge has no defined value.
#ifndef ASSAY_REFERENCE_HOG_DESCRIPTOR_H
#define ASSAY_REFERENCE_HOG_DESCRIPTOR_H

#include "reference/hog.h"

typedef struct {
    AssayShape shape;
    Hog hog;
    Border border;
    AssayTensor src, dst;
} HogDescriptor;

void hog_descriptor_reference(const void *args);

void hog_descriptor_all_elements(const void *args, const AssayResults *results);

#endif
