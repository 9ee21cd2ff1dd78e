// Moves patches of GEMM's tensors to and from F32 panels.
#ifndef ASSAY_KERNELS_SIMD_GEMM_PATCH_H
#define ASSAY_KERNELS_SIMD_GEMM_PATCH_H

#include "kernels/simd/gemm_blocked.h"

// A PackPatch for each side, and a FinishPatch that applies alpha and beta. `args` is a Gemm.
void PER_ISA(gemm_pack_a)(const void *args, Patch patch, Panel packed);
void PER_ISA(gemm_pack_b)(const void *args, Patch patch, Panel packed);
void PER_ISA(gemm_finish)(const void *args, Patch patch, Panel sums);

#endif
