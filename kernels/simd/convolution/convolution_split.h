// Cuts an NHWC convolution into work items, each a block of rows of a by a panel of outputs.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_SPLIT_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_SPLIT_H

#include "kernels/simd/gemm/tile.h"

// The unit of cost is the time of one vector multiply-add.
enum {
    FETCH_COST = VECTOR_BYTES == 16 ? 4 : 14, // to fetch a vector of weights from beyond L2
    TRANSFORM_COST = 8,                       // to transform one vector of a Winograd tile
};

// To fetch a vector from memory, or from another core. Intel's cores with AVX-512 are far from
// both.
static inline double far_fetch_cost(void) {
#if defined(VECTOR_IS_AVX512)
    if (__builtin_cpu_is("intel"))
        return 40;
#endif
    return FETCH_COST;
}

typedef struct {
    int lines, line_rows; // a block takes whole lines of rows
    int least_blocks;     // so that a block fits in the cache
    int repeats;          // groups or images, each of which is cut alike
    int outputs;
    double fetch_cost; // of a vector of weights
    double row_cost;   // to get a row of a ready, over the cost of multiplying it by one vector
} Splitting;

typedef struct {
    int blocks, width;
} Split;

// Threads take runs of items, which are numbered along each block. This gives the busiest the
// least.
Split PER_ISA(choose_split)(const Splitting *splitting, int threads);

#endif
