// Counting the pixels at each level, for the operators that start from a histogram.
#ifndef ASSAY_KERNELS_SIMD_IMAGE_HISTOGRAM_H
#define ASSAY_KERNELS_SIMD_IMAGE_HISTOGRAM_H

#include "kernels/simd/vector.h"
#include "reference/histogram.h"

enum { COUNT_TILE = 8 };

typedef struct {
    uint32_t at[HISTOGRAM_LEVELS];
} LevelCounts;

// A kernel's `prepare`, which takes the call's state.
void PER_ISA(count_levels_prepare)(AssayCall *call);

LevelCounts PER_ISA(count_levels)(const AssayCall *call, const AssayTensor *image);

#endif
