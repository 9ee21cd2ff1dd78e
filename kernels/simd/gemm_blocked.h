// A matrix product in cache blocks, on the call's threads. It knows nothing of the operator: that
// says how to pack each side and what to do with finished sums.
#ifndef ASSAY_KERNELS_SIMD_GEMM_BLOCKED_H
#define ASSAY_KERNELS_SIMD_GEMM_BLOCKED_H

#include "kernels/simd/gemm_tile.h"

enum {
    BLOCK_ROWS = 200 * TILE_ROWS,                  // whose unfinished sums are held at once
    BLOCK_DEPTH = VECTOR_BYTES == 64 ? 1024 : 512, // CPUs with AVX-512 have larger L2 caches
    BLOCK_COLUMNS = 128,                           // at that depth; a shallower block is wider
};

// A rectangle of a matrix, from column at.x and row at.y of batch at.n.
typedef struct {
    AssayPoint at;
    int columns, rows;
} Patch;

// Writes a patch of one side as F32, and fills the last vector of each row with zeros.
typedef void PackPatch(const void *args, Patch patch, Panel packed);

// Takes the sums for a patch of the output.
typedef void FinishPatch(const void *args, Patch patch, Panel sums);

// When b is packed.
typedef enum {
    PACK_BEFORE_USE,   // each block, by all threads
    PACK_IN_PREPARE,   // once, since it is constant
    PACK_ON_FIRST_USE, // by the first row of tiles, whose arithmetic hides the wait for `direct_b`
    PACK_NEVER,        // all tiles read `direct_b`
} Packing;

typedef struct {
    int m, n, k, batches;
    PackPatch *pack_a, *pack_b;
    FinishPatch *finish;
    Packing b_packing;

    // Each may name an F32 matrix that its function would only copy, to be used where it lies. The
    // function still gets ragged patches of `b` and `dst`.
    const AssayTensor *direct_a, *direct_b, *direct_dst;
} Product;

// A kernel's `prepare` and `run`. They own the call's state.
void PER_ISA(gemm_blocked_prepare)(AssayCall *call, const Product *product);
void PER_ISA(gemm_blocked_run)(const AssayCall *call);

#endif
