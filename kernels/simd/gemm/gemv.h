// GEMM with one row. Each element of b is used once, so these differ only in how they read it.
#ifndef ASSAY_KERNELS_SIMD_GEMM_GEMV_H
#define ASSAY_KERNELS_SIMD_GEMM_GEMV_H

#include "kernels/simd/vector.h"

enum { STRIP_VECTORS = 8, STRIP_COLUMNS = STRIP_VECTORS * F32_LANES };
enum { SWEEP_ROWS = 8, SWEEP_COLUMNS = 4096 };

// Walks down strips of b with the sums in registers. For small matrices, and many of them.
void PER_ISA(gemv_batched)(const AssayCall *call);

// Sweeps along a few rows of b at a time with the sums in the L1 cache. For a large b.
void PER_ISA(gemv_native_transposed)(const AssayCall *call);

// Walks down strips of a constant b, which `prepare` has made contiguous.
void PER_ISA(gemv_pretransposed_prepare)(AssayCall *call);
void PER_ISA(gemv_pretransposed)(const AssayCall *call);

#endif
