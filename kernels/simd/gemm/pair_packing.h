// Packs BF16 operands as pairs along K. A last element with no neighbour is paired with zero.
#ifndef ASSAY_KERNELS_SIMD_GEMM_PAIR_PACKING_H
#define ASSAY_KERNELS_SIMD_GEMM_PAIR_PACKING_H

#include "kernels/simd/gemm/pair_tile.h"

#if defined(PAIR_FEATURE)
// The row at `at`, if it and those below it can be read as pairs where they are; or NULL.
static inline float *pairs_in_place(const AssayTensor *matrix, AssayPoint at) {
    void *first = assay_address(matrix, at);
    const bool is_even = (matrix->shape.width | matrix->stride) % 2 == 0;
    return is_even && (uintptr_t)first % sizeof(float) == 0 ? first : NULL;
}

// Of a matrix whose columns run along K. `at` has the first column and the first row. The vectors
// of a packed row lie `vector_step` apart.
void PER_ISA(pair_zip_rows)(const AssayTensor *matrix, AssayPoint at, int columns, int pairs,
                            Panel to, ptrdiff_t vector_step);

// Both take the lines from at.x of batch at.n, through all of K. Those of `a` become rows, and need
// room for whole vectors. Those of `b` become the columns of one panel.
void PER_ISA(pair_pack_a)(const Gemm *op, AssayPoint at, int lines, Panel packed);
void PER_ISA(pair_pack_b)(const Gemm *op, AssayPoint at, int lines, Panel packed);
#endif

#endif
