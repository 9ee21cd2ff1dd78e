// The launches of the operators that start from a histogram.
#ifndef ASSAY_KERNELS_GPU_IMAGE_HISTOGRAM_H
#define ASSAY_KERNELS_GPU_IMAGE_HISTOGRAM_H

#include "kernels/gpu/reduction.h"
#include "reference/histogram.h"

// Counts the pixels at each level, then has one group of `entry` make `dst` from the counts.
void gpu_from_histogram(AssayCall *call, const char *entry, const AssayTensor *dst,
                        const AssayTensor *image, AssayArg setting);

#endif
