// A matrix product, as a part of another operator's launch plan.
#ifndef ASSAY_KERNELS_GPU_GEMM_GEMM_H
#define ASSAY_KERNELS_GPU_GEMM_GEMM_H

#include "reference/gemm.h"

#include <assay/gpu.h>

// Each tensor may have a real type of its own. Returns the name of the tiling that it chose.
const char *gpu_gemm(AssayCall *call, const Gemm *op);

// The same on matrix units. It records nothing and returns NULL if the device has none for the
// types, or if they would gain nothing.
const char *gemm_on_matrix_units(AssayCall *call, const Gemm *op);

#endif
