// The product of kernels/simd/gemm/lowp_product.h, by AMX.
#ifndef ASSAY_KERNELS_X86_AMX_LOWP_H
#define ASSAY_KERNELS_X86_AMX_LOWP_H

#include "kernels/simd/gemm/lowp_input.h"
#include "kernels/x86/amx/blocks.h"

#if defined(HAS_AMX_KERNELS)
#define AMX_LOWP_FEATURES "amx_tile amx_int8 avx512_vnni"

// As amx_pays().
bool amx_lowp_pays(const ConvolutionLayer *op);

// The input must be LOWP_AS_STORED, and be converted before each amx_run().
const AmxPlan *amx_lowp_prepare(AssayCall *call, const LowpInput *input);
#endif

#endif
