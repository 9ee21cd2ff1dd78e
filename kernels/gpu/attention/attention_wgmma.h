// Attention in F16 and BF16 on the tensor cores of sm_90a.
#ifndef ASSAY_KERNELS_GPU_ATTENTION_ATTENTION_WGMMA_H
#define ASSAY_KERNELS_GPU_ATTENTION_ATTENTION_WGMMA_H

#include "kernels/gpu/matrix_units/hopper.h"
#include "reference/attention.h"

// Whether its threads can be counted in an int.
bool fits_wgmma_launch(const Attention *op);

// For a call that suits_hopper(). It needs the error model for narrow weights.
void attention_wgmma(AssayCall *call);

#endif
