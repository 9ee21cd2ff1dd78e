// MatMul in BF16, by AMX.
#ifndef ASSAY_KERNELS_X86_AMX_PAIRS_H
#define ASSAY_KERNELS_X86_AMX_PAIRS_H

#include "kernels/x86/amx/blocks.h"
#include "reference/gemm.h"

#if defined(HAS_AMX_KERNELS)
#define AMX_PAIR_FEATURES "amx_tile amx_bf16 avx512_bf16"

// As amx_pays().
bool amx_pairs_pay(const Gemm *op);

// A kernel's `prepare` and `run`. They own the call's state.
void amx_pairs_prepare(AssayCall *call);
void amx_pairs_run(const AssayCall *call);
#endif

#endif
