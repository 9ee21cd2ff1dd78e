// How a matrix product is shared among groups of work-items: in which tiles of its output, and in
// which slices of its depth.
#ifndef ASSAY_KERNELS_GPU_GEMM_GEMM_TILING_H
#define ASSAY_KERNELS_GPU_GEMM_GEMM_TILING_H

#include "reference/gemm.h"

#include <assay/gpu.h>

enum { LARGE_SIDE = 128, LARGE_DEPTH = 8, SMALL_SIDE = 64, SMALL_DEPTH = 16 };

// A much thinner slice costs more in partial sums than it gains.
enum { MIN_SLICE = 128 };

// Rows of output up to which reading b once for each beats a tile that is mostly empty.
enum { FEW_ROWS = 4 };

typedef struct {
    const char *name, *entry;
    int columns, rows, depth; // of a tile, and of one step through local memory
    int group;                // work-items
    AssayPair blocks;         // of 4x4 sums, that a work-item keeps
    int slice_depth;
} GemmTiling;

// Each of these fits the device's groups as far as it can, and obeys the tuning of Slices. The
// first also obeys that of Tile, which is a tile's rows.
GemmTiling gemm_choose_tiling(AssayCall *call, const Gemm *op);
GemmTiling gemm_square_tiling(AssayCall *call, const Gemm *op, int side); // large or small
GemmTiling gemm_row_tiling(AssayCall *call, const Gemm *op);

// Whether the matrix is fetched by whole and aligned vectors of four.
bool takes_aligned_quads(const Gemm *op, const AssayTensor *matrix);

static inline bool has_registers_for(const AssayCall *call, const GemmTiling *tiling) {
    return tiling->blocks.width * tiling->blocks.height <= 2 ||
           !assay_gpu_info(call).has_few_registers;
}

#endif
