// The launches of the operators that start from a histogram.
#ifndef ASSAY_KERNELS_GPU_IMAGE_HISTOGRAM_H
#define ASSAY_KERNELS_GPU_IMAGE_HISTOGRAM_H

#include "kernels/gpu/reduction.h"
#include "reference/histogram.h"

// Counts the pixels at each level. Then one group of an entry of histogram.gpu makes something of
// the counts; `finish` gives that entry and its own arguments.
void gpu_from_histogram(AssayCall *call, AssayLaunch finish, const AssayTensor *image);

#endif
