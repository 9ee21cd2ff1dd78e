// Histogram: how many pixels of a U8 tensor, in all its planes, fall in each of Bins bins.
// A pixel v with Offset <= v < Offset + Range falls in bin (v - Offset) * Bins / Range, rounded
// down. The others are not counted. dst is one row of U32.
#ifndef ASSAY_REFERENCE_HISTOGRAM_H
#define ASSAY_REFERENCE_HISTOGRAM_H

#include <assay/tensor.h>

enum { HISTOGRAM_LEVELS = UINT8_MAX + 1 };

typedef struct {
    AssayShape shape;
    int bins, offset, range;
    AssayTensor src, dst;
} Histogram;

// Adds one to counts[v] for each pixel v.
void histogram_tally(const AssayTensor *image, double counts[HISTOGRAM_LEVELS]);

void histogram_reference(const void *args);

#endif
