// The matrix product inside every convolution: a strip one tile wide, whose rows of a and of the
// output may lie anywhere, and whose depth comes in runs. So a window is read where it lies.
#ifndef ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_STRIP_H
#define ASSAY_KERNELS_SIMD_CONVOLUTION_CONVOLUTION_STRIP_H

#include "kernels/common/correlation.h"
#include "kernels/simd/gemm/gemm_tile.h"

// So many rows of b, and those being fetched to follow them, take a small part of the L2 cache.
enum { STRIP_DEPTH = 512 };

// `length` elements of a row of a from element `a` on, and as many rows of b from element `b` on.
typedef struct {
    ptrdiff_t a, b;
    int length; // at most STRIP_DEPTH
} Run;

typedef struct {
    Run *runs;
    int count;
} Runs;

// dst = activation(bias + a * b). Offsets count elements. Rows of b are read in whole vectors.
typedef struct {
    int rows, columns;
    Runs depth;
    const float *a;
    const ptrdiff_t *a_rows;
    const float *b;
    ptrdiff_t b_stride;
    bool streams_b;                      // the next strip's b follows this one's, and is not cached
    const float *column_bias, *row_bias; // at most one
    FusedActivation activation;
    AssayType dst_type;
    void *dst;
    const ptrdiff_t *dst_rows;
    float *unfinished; // TILE_COLUMNS floats for each row
} Strip;

void PER_ISA(multiply_strip)(const Strip *strip);

#endif
