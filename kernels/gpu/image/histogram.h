// The first launch of the operators that start from a histogram.
#ifndef ASSAY_KERNELS_GPU_IMAGE_HISTOGRAM_H
#define ASSAY_KERNELS_GPU_IMAGE_HISTOGRAM_H

#include "kernels/gpu/reduction.h"
#include "reference/histogram.h"

// Counts the bins of `op`, whose dst it does not use. Returns rows of counts, which are still to be
// added up.
const AssayTensor *gpu_partial_histograms(AssayCall *call, const Histogram *op);

#endif
